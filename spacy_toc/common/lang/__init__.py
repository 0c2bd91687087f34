"""What is known about each language."""
