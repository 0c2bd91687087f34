"""Thin pipes: a `Doc` in, spans out."""
