"""One outline for many documents: cut each into passages, group them, and title the groups."""
