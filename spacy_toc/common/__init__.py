"""What both packages use. From the top: bridge, readers, ml, text, lang, document, runtime."""
