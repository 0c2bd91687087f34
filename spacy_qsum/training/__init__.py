"""Examples, losses and scores for training and evaluating the ranker."""
