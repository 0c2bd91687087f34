"""Web pages, and the formats that are read as the pages they make."""
