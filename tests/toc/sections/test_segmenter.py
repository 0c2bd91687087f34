import re
from itertools import accumulate, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_toc.common.readers.formats import parse_document
from spacy_toc.common.readers.trees import tree_document
from spacy_toc.common.runtime.errors import InputError


def leaves(sections):
    return [a for a, b in zip(sections, [*sections[1:], None]) if not b or b.depth <= a.depth]


def check_tree(sections, text):
    ends = [(leaf.start, leaf.end) for leaf in leaves(sections)]
    assert [start for start, _ in ends] == [0, *(end for _, end in ends[:-1])]
    assert ends[-1][1] == len(text)
    for parent, child in pairwise(sections):
        if child.depth > parent.depth:
            assert (child.depth, child.start) == (parent.depth + 1, parent.start)
            assert child.end < parent.end  # No only child.


def share_found(sections, parts, reach):
    """The share of the parts whose start has a section within `reach` characters."""
    starts = [section.start for section in sections]
    changes = list(accumulate(len(part) + 2 for part in parts[:-1]))
    return sum(min(abs(a - b) for a in starts) <= reach for b in changes) / len(changes)


def test_sections_start_where_the_subject_changes(segment, parts):
    text = "\n\n".join(parts)
    sections = segment(text)
    check_tree(sections, text)
    top = [section for section in sections if section.depth == 1]
    assert share_found(top, parts, 0) == 1
    assert len(top) <= 7


@pytest.mark.parametrize("lost", [r"\n", r"[\n.,]"])
def test_text_without_breaks_or_punctuation(segment, parts, lost):
    text = re.sub(lost, " ", "\n\n".join(parts))
    sections = segment(text)
    check_tree(sections, text)
    assert share_found(leaves(sections), parts, 250) >= 0.8
    assert len(sections) < 40


def test_chinese_without_breaks(segment, parts):
    words = sorted(set(re.findall(r"\w+", " ".join(parts))))
    ideographs = {word: chr(0x5100 + 7 * i) + chr(0x6100 + 7 * i) for i, word in enumerate(words)}
    parts = [re.sub(r"(\w+) ?", lambda m: ideographs[m[1]], part) for part in parts]
    parts = [re.sub(r"\s", "", part.replace(".", "。")) for part in parts]
    sections = segment("。。".join(parts), lang="zh")
    assert share_found(sections, parts, 60) >= 0.8
    assert len(sections) < 40


def test_a_text_of_many_passages(segment, parts):
    text = "\n\n".join(parts * 16)
    sections = segment(text)
    check_tree(sections, text)
    assert len(sections) > 10
    assert max(leaf.end - leaf.start for leaf in leaves(sections)) < len(text) / 8


@pytest.mark.parametrize(
    "text", ["", " \n\n ", "The ferry leaves at noon.", "the of and", "?! ..."]
)
def test_next_to_no_text_has_no_sections(segment, text):
    assert segment(text) == []


@pytest.mark.parametrize("count", [1, 2, 6, 20, 60])
def test_the_number_of_sections_is_exact(segment, parts, count):
    text = "\n\n".join(parts)
    sections = segment(text, sections=count)
    check_tree(sections, text)
    top = [section for section in sections if section.depth == 1]
    assert len(top) == count
    assert count != 6 or share_found(top, parts, 0) == 1


def test_more_sections_than_sentences(segment):
    assert len(segment("The tide turns. The ferry leaves. The gulls follow.", sections=9)) == 3


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    size=st.integers(1500, 15000),
    lost=st.sampled_from([r"\0", r"\n", r"[\n.,]"]),
    max_depth=st.none() | st.integers(1, 3),
    sections=st.none() | st.integers(1, 9),
    min_words=st.none() | st.integers(1, 120),
    slack=st.none() | st.integers(0, 300),
)
def test_limits_hold(segment, parts, size, lost, max_depth, sections, min_words, slack):
    text = re.sub(lost, " ", "\n\n".join(parts))[:size]
    max_words = None if slack is None else 2 * (min_words or 2) + slack
    found = segment(
        text, max_depth=max_depth, sections=sections, min_words=min_words, max_words=max_words
    )
    check_tree(found, text)
    sizes = [len(text[leaf.start : leaf.end].split()) for leaf in leaves(found)]
    assert (min_words or 1) <= min(sizes) <= max(sizes) <= (max_words or size)
    assert max(section.depth for section in found) <= (max_depth or 4)


def test_close_limits_are_met_where_the_length_allows(segment, parts):
    text = " ".join(" ".join(parts).split()[:1050])
    found = segment(text, min_words=100, max_words=110)
    assert all(100 <= len(text[s.start : s.end].split()) <= 110 for s in leaves(found))


@pytest.mark.parametrize("limits", [{"sections": 0}, {"min_words": 50, "max_words": 20}])
def test_impossible_limits_are_refused(segment, limits):
    with pytest.raises(InputError, match=next(iter(limits))):
        segment("", **limits)


@pytest.fixture
def headed(parts):
    long = "\n\n".join(parts)
    source = f"{long}\n\n# Short\n\n{parts[0]}\n\n## Deep\n\n{parts[1]}\n\n# Long\n\n{long}\n"
    return parse_document(source.encode(), "notes.md")


def test_only_long_stretches_get_sections(segment, headed):
    sections = segment(headed)
    titles = [section.title for section in sections]
    short = titles.index("Short")
    assert titles[short : short + 3] == ["Short", "Deep", "Long"]
    assert [section.depth for section in sections[short : short + 4]] == [1, 2, 1, 2]
    assert short >= 2 and len(titles[short + 3 :]) >= 2
    assert sections[0].start == 0
    assert [section.generated for section in sections] == [title is None for title in titles]


def test_max_depth_cuts_the_authors_headings(segment, headed):
    sections = segment(headed, max_depth=1)
    assert [section.title for section in sections[-2:]] == ["Short", "Long"]


@pytest.mark.parametrize("max_depth", [None, 1, 2])
def test_max_words_holds_under_headings(segment, headed, max_depth):
    found = segment(headed, max_depth=max_depth, max_words=200)
    starts = sorted({0, len(headed.text), *(section.start for section in found)})
    assert max(len(headed.text[a:b].split()) for a, b in pairwise(starts)) <= 200


def test_a_given_tree_is_kept(segment, parts):
    tree = {"text": "", "children": [{"text": "\n\n".join(parts)}, {"text": parts[0]}]}
    assert [section.depth for section in segment(tree_document(tree, "t"))] == [1, 1]
