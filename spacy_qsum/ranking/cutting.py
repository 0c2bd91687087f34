"""Summaries at the extremes: part of one sentence, or the whole text."""

import numpy as np

from ..index.sentences import CLAUSE_MARKS
from ..retrieval.inquiry import Inquiry, Pick


def cut_to_fit(inquiry: Inquiry, pick: Pick) -> Pick:
    """Keep the run of clauses, or else of words, that fits and has the most of the query.

    It never starts after a negation: "In no event will we" belongs to "be liable".
    """
    index, budget = inquiry.index, inquiry.words
    if index.sentences.words[pick.sentence] <= budget:
        return pick
    prose = index.prose
    first, last = index.sentences.tokens[pick.sentence : pick.sentence + 2]
    starts, ends, types = prose.starts[first:last], prose.ends[first:last], prose.types[first:last]
    opens = np.append(True, starts[1:] > ends[:-1]).nonzero()[0]  # The first token of each word.
    closes = np.append(opens[1:], len(types)) - 1
    is_mark = np.array([prose.lexicon.words[token] in CLAUSE_MARKS for token in types])
    parts, bounds = index.terms.expand(types)
    asked = np.append(0, inquiry.question.likeness[index.terms.of_part[parts]].cumsum())[bounds]
    content = np.append(0, index.terms.is_content[parts].cumsum())[bounds]
    breaks = np.concatenate([[True], is_mark[closes[:-1]], [True]])  # Before each word.

    def merit(span: tuple[int, int]) -> float:
        start, end = span
        keywords = asked[closes[end - 1] + 1] - asked[opens[start]]
        ends_on_content = content[closes[end - 1] + 1] > content[opens[end - 1]]
        shape = 0.6 * breaks[start] + 0.6 * breaks[end] + 0.3 * (start == 0) + 0.3 * ends_on_content
        return keywords + shape + 1.2 * (end - start) / budget

    denial = index.language.negation.search(prose.text[starts[0] : ends[-1]])
    latest = starts[0] + denial.start() if denial else ends[-1]
    spans = [
        (start, end)
        for start in range(starts[opens].searchsorted(latest, side="right"))
        for end in range(start + 1, min(start + budget, len(opens)) + 1)
    ]
    start, end = max(spans, key=merit)
    last_token = closes[end - 1] - (is_mark[closes[end - 1]] and closes[end - 1] > opens[end - 1])
    return pick._replace(start=int(starts[opens[start]]), end=int(ends[last_token]))


def whole_text(inquiry: Inquiry) -> list[Pick] | None:
    """Return every sentence once, if they fit the budget."""
    index, room = inquiry.index, inquiry.words
    firsts: dict[str, int] = {}
    for sentence in range(len(index.sentences)):
        if firsts.setdefault(index.quote(sentence).casefold(), sentence) == sentence:
            room -= index.sentences.costs[sentence]
        if room < 0:
            return None
    return [inquiry.pick(sentence, 1) for sentence in firsts.values()]
