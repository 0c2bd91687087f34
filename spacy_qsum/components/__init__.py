"""The spaCy components: a `Doc` in, arrays to the algorithms, spans and plain values out."""
