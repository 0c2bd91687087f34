"""`python -m spacy_toc`."""

from .cli import main

if __name__ == "__main__":
    main()
