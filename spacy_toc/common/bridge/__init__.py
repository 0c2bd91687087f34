"""Between spaCy's objects and ours."""
