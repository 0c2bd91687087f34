"""Errors, limits, files, the console, processes and Ray."""
