"""Encoders, networks and their stored weights."""
