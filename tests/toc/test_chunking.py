"""Chunks that are fit to embed."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_toc

MANUAL = """# Pump

## Care

### Oiling

Oil the bearings every month, and wipe the shaft with a dry cloth. Use these amounts:

| Part | Oil |
|---|---|
| Front bearing | 5 ml |
| Rear bearing | 8 ml |

Then start the pump and listen to it for a minute or two before you leave it.

```
pump --start
pump --status
```

## Empty

## Storage

Drain the pump before
the first frost.
"""


@pytest.fixture
def manual(tmp_path):
    (path := tmp_path / "pump.md").write_text(MANUAL)
    return path


def test_chunks_have_headings_places_and_whole_tables_and_code(toc, manual):
    chunks = list(map(json.loads, toc("chunks", manual, "--max-words", 24).out.splitlines()))
    assert chunks[0]["headings"] == ["Pump", "Care", "Oiling"] and chunks[0]["line"] == 1
    assert sum("5 ml" in chunk["text"] and "8 ml" in chunk["text"] for chunk in chunks) == 1
    assert sum("pump --start\npump --status" in chunk["text"] for chunk in chunks) == 1
    assert chunks[-1]["text"] == "Empty\n\nStorage\n\nDrain the pump before the first frost."
    assert chunks[-1]["headings"] == ["Pump", "Storage"]


def test_cuts_fall_between_topics_and_titles_are_generated(nlp, paragraphs):
    chunks = spacy_toc.chunks("\n\n".join(paragraphs), nlp, max_words=400)
    harvest = next(chunk for chunk in chunks if chunk.headings == ["Honey"])
    assert harvest.text.startswith("The honey harvest") and "mite" not in harvest.text


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 25), max_size=12), st.integers(1, 300), st.booleans())
def test_nothing_is_lost_and_no_chunk_is_too_long(nlp, paragraphs, chosen, most, by_characters):
    pieces = [
        *paragraphs[:21],
        "x" * 400,
        "word " * 500,
        "水库位于山谷。" * 40,
        "- one\n- two",
        "Hm.",
    ]
    text = "\n\n".join(pieces[n] for n in chosen)
    chunks = spacy_toc.chunks(text, nlp, max_words=most, length=len if by_characters else None)
    assert all(0 < len(c.text if by_characters else c.text.split()) <= most for c in chunks)
    assert "".join("".join(chunk.text.split()) for chunk in chunks) == "".join(text.split())
    assert all("".join(text[c.start : c.end].split()) == "".join(c.text.split()) for c in chunks)


def test_the_langchain_splitter_keeps_metadata(paragraphs):
    pytest.importorskip("langchain_text_splitters")
    from langchain_core.documents import Document

    from spacy_toc.langchain import TopicSplitter

    text = "\n\n".join(paragraphs)
    splitter = TopicSplitter(chunk_size=900, length_function=len)
    parts = splitter.transform_documents([Document(text, metadata={"source": "bees"})])
    assert [part.page_content for part in parts] == splitter.split_text(text)
    for part in parts:
        assert len(part.page_content) <= 900 and part.metadata["source"] == "bees"
        assert text.startswith(part.page_content[:20], part.metadata["start_index"])
    assert "Honey" in {part.metadata["headings"] for part in parts}
