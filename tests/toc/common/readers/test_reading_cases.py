"""Small files of the kinds that readers get wrong. `cases.json` has each one's right result."""

import json
from pathlib import Path

import pytest

import spacy_qsum
import spacy_toc
from spacy_toc.common.readers import read_document

FOLDER = Path(__file__).parents[3] / "cases" / "reading"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))
UNMATCHED = {"compound-words"}

pytestmark = pytest.mark.filterwarnings("ignore:.*not valid UTF-8")


@pytest.fixture(scope="module")
def summarizer():
    return spacy_qsum.load()


@pytest.mark.parametrize(
    "case", [case for case in CASES if case["name"] not in UNMATCHED], ids=lambda case: case["name"]
)
def test_case(case, nlp, summarizer):
    path = FOLDER / case["file"]
    if case["command"] == "outline":
        sections = spacy_toc.contents(nlp(spacy_toc.read(path, nlp))).sections
        own = [(section.title, section.depth) for section in sections if not section.generated]
        if "titles" in case:
            assert own == list(zip(case["titles"], case["depths"]))
        text = " ".join(title for title, _ in own)
    elif case["command"] == "text":
        text = read_document(path).text
    else:
        collection = summarizer.index([read_document(path)])
        text = collection.summarize(case.get("query", ""), words=case.get("words")).text
    text = " ".join(text.split())
    assert [part for part in case.get("contains", []) if part not in text] == []
    assert [part for part in case.get("lacks", []) if part in text] == []
    assert any(part in text for part in case.get("any", [""]))


def test_two_voices_in_one_cue_keep_their_own_lines(summarizer):
    summary = summarizer.index([read_document(FOLDER / "two-voices.vtt")]).summarize()
    assert [sentence.speaker for sentence in summary.sentences] == ["Alice", "Bob", "Alice", None]
