"""From characters to arrays of tokens and sentences."""
