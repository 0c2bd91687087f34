"""The stored index: documents and their tables in one file, which opens at once."""
