"""Documents joined into one indexed text, and the way back from it to each of them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from spacy_toc.common.document.layout import CONTENT_KINDS, PROSE_KINDS, Block, Document, Layout
from spacy_toc.common.readers.plain import plain_layout
from spacy_toc.common.text.prose import Prose, analyse

from .index.index import Index
from .retrieval.inquiry import Inquiry, Pick
from .summary import Sentence, Summary

_SEPARATOR = "\n\n"
_EXPANSION_SHOWN = 30


@dataclass
class Sources:
    """A collection's documents, their names, and their index."""

    names: list[str | int]
    documents: list[Document]
    index: Index

    @classmethod
    def join(cls, named: Iterable[tuple[str | int, Document | str]], lang: str) -> "Sources":
        """Analyse the documents as one text, which is much quicker than one by one."""
        names, documents, blocks, starts = [], [], [], [0]
        for name, given in named:
            document = (
                Document(str(name), given, plain_layout(given)) if isinstance(given, str) else given
            )
            shift = starts[-1]
            blocks += [
                Block(start + shift, end + shift, kind, body + shift)
                for start, end, kind, body in document.layout.blocks
            ]
            names.append(name)
            documents.append(document)
            starts.append(shift + len(document.text) + len(_SEPARATOR))
        text = _SEPARATOR.join(document.text for document in documents)
        prose = analyse(text, Layout(blocks), lang, CONTENT_KINDS)
        return cls(names, documents, Index(prose, np.array(starts[:-1] or [0])))

    @classmethod
    def single(cls, prose: Prose) -> "Sources":
        """Index one text that is already analysed."""
        document = Document("", prose.text, prose.layout)
        if any(block.kind in CONTENT_KINDS - PROSE_KINDS for block in prose.layout.blocks):
            prose = analyse(prose.text, prose.layout, prose.lexicon.language.code, CONTENT_KINDS)
        return cls([0], [document], Index(prose, np.zeros(1, np.int64)))

    def summary(self, inquiry: Inquiry) -> Summary:
        """Return the inquiry's result, with offsets that index each source's own text."""
        expansion = None
        if inquiry.explain:
            expansion = inquiry.expansion.added_terms() if inquiry.is_matched else []
        return Summary(
            inquiry.query,
            inquiry.is_matched,
            [self._sentence(pick, explain=inquiry.explain) for pick in inquiry.picks],
            expansion and expansion[:_EXPANSION_SHOWN],
            self,
            [int(self.index.sources[pick.sentence]) for pick in inquiry.picks],
            [keyword.term for keyword in inquiry.question.keywords if keyword.strength == 1],
        )

    def _sentence(self, pick: Pick, *, explain: bool) -> Sentence:
        index = self.index
        source, speaker = index.sources[pick.sentence], index.sentences.speakers[pick.sentence]
        shift = int(index.source_starts[source])
        strongest = sorted(pick.reasons, key=lambda reason: -reason[1])
        return Sentence(
            index.prose.quote(pick.start, pick.end),
            self.names[source],
            pick.start - shift,
            pick.end - shift,
            round(pick.score, 3),
            index.sentences.speaker_names[speaker] if speaker >= 0 else None,
            features={name: round(share, 2) for name, share in strongest} if explain else None,
            **self.documents[source].layout.locate(pick.start - shift),  # type: ignore[arg-type]
        )
