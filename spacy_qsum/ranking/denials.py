"""Find the negations that a quotation must not lose: "You may not:", before a list of acts."""

from ..index.index import Index

_FURTHEST = 30  # Sentences.


def denial_over(index: Index, sentence: int) -> int | None:
    """Return the negated opening of the list, or of the run-on sentence, that a sentence is in."""
    kinds = index.sentences.kinds
    for earlier in range(sentence - 1, max(sentence - _FURTHEST, 0) - 1, -1):
        is_piece = index.is_continued(earlier)
        if not is_piece and kinds[earlier + 1] != "item":
            break
        text = index.quote(earlier)
        opens = is_piece and (":" in text or not index.is_continued(earlier - 1))
        if (opens or text.endswith((":", "：", "—"))) and index.language.negation.search(text):
            return earlier if index.sources[earlier] == index.sources[sentence] else None
    return None
