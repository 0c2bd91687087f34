"""An outline as text, Markdown, JSON, a web page or video chapters."""
