"""A text with its layout and its sections, apart from any `Doc`."""
