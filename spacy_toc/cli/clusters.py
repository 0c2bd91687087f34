"""`spacy-toc clusters`."""


def clusters() -> None:
    raise NotImplementedError
