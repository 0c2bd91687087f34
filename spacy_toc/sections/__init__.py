"""Find the tree of sections in prose: units, their features, a network, and decoding."""
