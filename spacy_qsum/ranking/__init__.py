"""The trained ranker: features, networks, selection and training."""
