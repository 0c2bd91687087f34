"""A question, and the passages that bear on it."""
