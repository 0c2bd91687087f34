"""The product and its peers behind one signature for each job. Each maker loads its system."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from .retrievers import SentenceRetriever
from .setting import Tree, flat_text, nodes

Titler = Callable[[Tree], list[str]]
Splitter = Callable[[str], list[dict[str, int]]]
Asker = Callable[[str, int], str]  # Query and budget to summary.
Indexer = Callable[[list[str]], Asker]

PRODUCT = "spacy-toc"


def _our_titles() -> Titler:
    import spacy

    from spacy_toc.common.bridge.docs import make_doc
    from spacy_toc.common.readers.trees import tree_document, without_headings

    nlp = spacy.load("spacy_toc")

    def titles(tree: Tree) -> list[str]:
        doc = nlp(make_doc(without_headings(tree_document(tree, "")), nlp))
        return [section["title"] or "" for section in doc._.toc_sections]

    return titles


def _each_section(best_phrase: Callable[[str], str]) -> Titler:
    """A peer reads each word once, as we do: a section's own text, or else its children's."""
    return lambda tree: [best_phrase(n["text"] or flat_text(n)) for n in list(nodes(tree))[1:]]


def yake_phrase() -> Callable[[str], str]:
    """Return what gives a text's best phrase of up to three words."""
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan="en", n=3, top=1)
    return lambda text: next((phrase for phrase, _ in extractor.extract_keywords(text)), "")


def _textrank_pipeline(component: str) -> Any:
    import pytextrank  # noqa: F401
    import spacy

    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe(component)
    return nlp


def _textrank_titles() -> Titler:
    nlp = _textrank_pipeline("textrank")
    return _each_section(lambda text: next((phrase.text for phrase in nlp(text)._.phrases), ""))


def _our_sections() -> Splitter:
    import spacy

    nlp = spacy.load("spacy_toc", exclude=["toc_title_generator"])
    return lambda text: nlp(text)._.toc_sections


def _text_tiling() -> Splitter:
    from nltk.tokenize import TextTilingTokenizer
    from spacy.lang.en.stop_words import STOP_WORDS

    tokenizer = TextTilingTokenizer(stopwords=STOP_WORDS)

    def sections(text: str) -> list[dict[str, int]]:
        tiles = tokenizer.tokenize(text)
        return [{"start": sum(map(len, tiles[:i])), "depth": 1} for i in range(len(tiles))]

    return sections


def _our_summaries(model: str | None) -> Indexer:
    import spacy_qsum

    summarizer = spacy_qsum.load(model)

    def index(documents: list[str]) -> Asker:
        collection = summarizer.index(documents)
        return lambda query, words: collection.summarize(query, words=words).text

    return index


def _bm25() -> Indexer:
    from bm25_baseline import Baseline

    def index(documents: list[str]) -> Asker:
        baseline = Baseline(documents)
        return lambda query, words: " ".join(s["text"] for s in baseline.summarize(query, words))

    return index


def _bm25s() -> Indexer:
    def index(documents: list[str]) -> Asker:
        answer = SentenceRetriever(documents).answer
        return lambda query, words: " ".join(s["text"] for s in answer(query, words))

    return index


class _SumyTokenizer:
    """The baseline's sentences, in place of sumy's own, which need a download."""

    language = "english"

    def to_sentences(self, paragraph: str) -> list[str]:
        from bm25_baseline import SENTENCE

        return SENTENCE.findall(paragraph)

    def to_words(self, sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_]+", sentence)


def _sumy_lsa() -> Indexer:
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lsa import LsaSummarizer
    from sumy.utils import get_stop_words

    summarizer = LsaSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")

    def index(documents: list[str]) -> Asker:
        parsed = PlaintextParser.from_string("\n\n".join(documents), _SumyTokenizer()).document
        # It takes no query, so one summary serves them all.
        summary = " ".join(map(str, summarizer(parsed, 15)))
        return lambda query, words: summary

    return index


def _biased_textrank() -> Indexer:
    nlp = _textrank_pipeline("biasedtextrank")

    def index(documents: list[str]) -> Asker:
        ranker = nlp("\n\n".join(documents))._.textrank

        def ask(query: str, words: int) -> str:
            ranker.change_focus(query, bias=10.0, default_bias=0.0)
            return " ".join(map(str, ranker.summary(limit_phrases=15, limit_sentences=words // 10)))

        return ask

    return index


TITLERS: dict[str, Callable[[], Titler]] = {
    PRODUCT: _our_titles,
    "YAKE": lambda: _each_section(yake_phrase()),
    "pytextrank": _textrank_titles,
}
SPLITTERS: dict[str, Callable[[], Splitter]] = {
    PRODUCT: _our_sections,
    "NLTK TextTiling": _text_tiling,
}
INDEXERS: dict[str, Callable[[], Indexer]] = {
    "spacy-qsum": partial(_our_summaries, None),
    "spacy-qsum, paper": partial(_our_summaries, "paper"),
    "rank-bm25": _bm25,
    "bm25s": _bm25s,
    "sumy LSA": _sumy_lsa,
    "pytextrank": _biased_textrank,
}
