"""Training the title model."""
