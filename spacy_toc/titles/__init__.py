"""Titles for a tree of sections."""
