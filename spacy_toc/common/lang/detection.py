"""Find the language of a text."""

from collections import Counter
from collections.abc import Sequence

from ..document.layout import PROSE_KINDS, Block, Document, Layout
from ..runtime.errors import InputError
from .profile import NEUTRAL, Profile, get_profile

_PARTS, _PART_CHARACTERS = 4, 400
_FEWEST_ASCII_WORDS = 5  # Fewer say nothing of their language.
_SURE = 150  # Characters. A shorter document is taken to be like the others.
_ENGLISH = frozenset(
    "the and of to that with for this which you are from it be have not or by is we they".split()  # noqa: SIM905
)
_ENGLISH_SHARE = 0.14


def language_of(text: str, layout: Layout) -> Profile:
    """Judge by samples of the prose from start to end."""
    blocks = [block for block in layout.blocks if block.kind in PROSE_KINDS]
    step = max(1, len(blocks) // _PARTS)
    runs = (blocks[first : first + min(step, 20)] for first in range(0, len(blocks), step))
    sample = " ".join(
        " ".join(text[b.body : min(b.end, b.body + _PART_CHARACTERS)] for b in run)[
            :_PART_CHARACTERS
        ]
        for run in runs
    )
    words = sample.lower().split()
    # The identifier takes most of a second to load, which English need not wait for.
    is_english = sum(map(_ENGLISH.__contains__, words)) >= _ENGLISH_SHARE * len(words)
    if is_english or (sample.isascii() and len(words) < _FEWEST_ASCII_WORDS):
        return get_profile("en")
    import py3langid

    try:
        found = get_profile(py3langid.classify(sample)[0])
    except InputError:
        found = get_profile(NEUTRAL)
    # Lists, code and names in English pass for anything. They lack that language's small words.
    is_latin = 10 * len(sample.encode("ascii", "ignore")) > 9 * len(sample)
    own, english = (sum(map(p.stop_words.__contains__, words)) for p in (found, get_profile("en")))
    return get_profile("en") if is_latin and own <= english else found


def by_language(documents: Sequence[Document]) -> dict[str, list[int]]:
    """Return the numbers of each language's documents, starting with the commonest language."""
    codes = [language_of(d.text, d.layout).code if _is_telling(d) else None for d in documents]
    sizes: Counter[str] = Counter()
    for code, document in zip(codes, documents):
        sizes.update({code: len(document.text)} if code else {})
    if not sizes:
        text = " ".join(document.text for document in documents[:100])
        sizes[language_of(text, Layout([Block(0, len(text), "paragraph", 0)])).code] = 1
    groups: dict[str, list[int]] = {code: [] for code, _ in sizes.most_common()}
    for number, code in enumerate(codes):
        groups[code or next(iter(groups))].append(number)
    return groups


def _is_telling(document: Document) -> bool:
    return len(document.text) >= (_SURE if document.text.isascii() else _SURE / 5)
