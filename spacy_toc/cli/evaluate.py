"""`spacy-toc evaluate`."""


def evaluate() -> None:
    raise NotImplementedError
