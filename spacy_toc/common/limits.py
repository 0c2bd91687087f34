"""Sizes past which input is refused. Each lies well above a long book."""

MAX_CHARACTERS = 100_000_000
