"""Documents joined into one indexed text, and the way back from it to each of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from spacy_toc.common.document.layout import CONTENT_KINDS, PROSE_KINDS, Block, Document, Layout
from spacy_toc.common.lang.profile import Profile
from spacy_toc.common.readers.given import Named, as_documents
from spacy_toc.common.text.prose import analyse
from spacy_toc.common.text.scanning import NO_MARKS, Marks

from .index.index import Index
from .retrieval.inquiry import Inquiry, Pick
from .summary import Sentence, Summary

_SEPARATOR = "\n\n"
_EXPANSION_SHOWN = 30


def joined_text(documents: Sequence[Document]) -> tuple[str, list[int]]:
    """Return the documents as one text, and where each starts."""
    sizes = (len(document.text) + len(_SEPARATOR) for document in documents[:-1])
    return _SEPARATOR.join(document.text for document in documents), [0, *accumulate(sizes)]


@dataclass
class Sources:
    """A collection's documents, their names, and their index."""

    names: list[str | int]
    documents: Sequence[Document]
    index: Index
    places: np.ndarray  # Where each starts in the `Doc` that it came from, if any.

    @classmethod
    def join(
        cls, named: Named, language: Profile, places: Sequence[int] = (), marks: Marks = NO_MARKS
    ) -> "Sources":
        """Analyse the documents as one text, which is much quicker than one by one."""
        pairs = as_documents(named)
        documents = [document for _, document in pairs]
        text, starts = joined_text(documents)
        layout = Layout()
        for shift, document in zip(starts, documents):
            own = document.layout
            layout.blocks += [
                Block(a + shift, b + shift, kind, c + shift) for a, b, kind, c in own.blocks
            ]
            layout.headings += [h._replace(start=h.start + shift) for h in own.headings]
        moves = [
            (place, place + len(d.text), start)
            for place, d, start in zip(places, documents, starts)
        ]
        prose = analyse(
            text, layout, language, CONTENT_KINDS, Marks(*(_moved(m, moves) for m in marks))
        )
        index = Index(prose, np.array(starts))
        return cls([name for name, _ in pairs], documents, index, np.array(places or starts))

    def summary(self, inquiry: Inquiry) -> Summary:
        """Return the inquiry's result, with offsets that index each source's own text."""
        picks, question = inquiry.picks, inquiry.question
        numbers = [int(self.index.sources[pick.sentence]) for pick in picks]
        places = [
            (source, pick.sentence - i) for i, (source, pick) in enumerate(zip(numbers, picks))
        ]
        passages = accumulate(place != before for before, place in zip([None, *places], places))
        return Summary(
            inquiry.query,
            bool(picks),
            [self._sentence(*found, explain=inquiry.explain) for found in zip(picks, passages)],
            self._expansion(inquiry) if inquiry.explain else None,
            round(inquiry.confidence, 3),
            question.missing,
            self,
            numbers,
            [
                term
                for keyword in question.keywords
                if keyword.strength == 1
                for term in keyword.forms
            ],
        )

    def _expansion(self, inquiry: Inquiry) -> list[str]:
        """The terms that an expander added, or else the near-synonyms that counted."""
        own = {term for keyword in inquiry.question.keywords for term in keyword.forms}
        likeness, spellings = inquiry.question.likeness, self.index.terms.spellings
        similar = sorted(set(likeness.nonzero()[0].tolist()) - own, key=lambda t: (-likeness[t], t))
        return list(inquiry.expansion or map(spellings.__getitem__, similar))[:_EXPANSION_SHOWN]

    def _sentence(self, pick: Pick, passage: int, *, explain: bool) -> Sentence:
        index = self.index
        source, speaker = index.sources[pick.sentence], index.sentences.speakers[pick.sentence]
        shift, kind = int(index.source_starts[source]), str(index.sentences.kinds[pick.sentence])
        strongest = sorted(pick.reasons, key=lambda reason: -reason[1])
        lacks_start = (
            index.is_continued(pick.sentence - 1)
            or pick.start > index.sentences.starts[pick.sentence]
        )
        lacks_end = (
            index.is_continued(pick.sentence) or pick.end < index.sentences.ends[pick.sentence]
        )
        return Sentence(
            index.prose.quote(pick.start, pick.end),
            self.names[source],
            pick.start - shift,
            pick.end - shift,
            round(pick.score, 3),
            index.sentences.speaker_names[speaker] if speaker >= 0 else None,
            features={name: round(share, 2) for name, share in strongest} if explain else None,
            headings=index.headings.trail(pick.sentence),
            passage=int(passage),
            kind=None if kind in PROSE_KINDS - {"item"} else kind,
            cut=(None, "start", "end", "both")[int(lacks_start) + 2 * int(lacks_end)],
            **self.documents[source].layout.locate(pick.start - shift),  # type: ignore[arg-type]
        )


def _moved(offsets: np.ndarray | None, moves: list[tuple[int, int, int]]) -> np.ndarray | None:
    """From offsets in a `Doc` to offsets in the joined text. A move is (start, end, new start)."""
    if offsets is None:
        return None
    firsts = np.atleast_2d(offsets)[0]
    parts = (offsets[..., slice(*firsts.searchsorted((a, b)))] + to - a for a, b, to in moves)
    return np.concatenate(list(parts), axis=-1)
