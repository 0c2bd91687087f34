"""A collection as arrays of sentences and terms."""
