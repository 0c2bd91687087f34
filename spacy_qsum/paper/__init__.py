"""Amini and Usunier, "A Contextual Query Expansion Approach by Term Clustering" (DUC 2007)."""
