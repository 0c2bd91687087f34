"""Score the HTML reader: python -m benchmarks.pages FOLDER

FOLDER is test/test-pages of mozilla/readability: each page beside the article that it holds.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from statistics import mean

from selectolax.lexbor import LexborHTMLParser

from spacy_toc.common.readers.formats import parse_document

_GOOD = 0.9


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def main(folder: Path) -> None:
    scores, strays = [], []
    for source in sorted(folder.glob("*/source.html")):
        document = parse_document(source.read_bytes(), "page.html")
        article = LexborHTMLParser(source.with_name("expected.html").read_text("utf-8"))
        expected = words(article.text(separator=" "))
        shown = (block for block in document.layout.blocks if block.kind != "aside")
        found = words(" ".join(document.text[block.start : block.end] for block in shown))
        common = (found & expected).total()
        scores.append((common / max(found.total(), 1), common / max(expected.total(), 1)))
        title = source.with_name("expected-metadata.json").read_text("utf-8")
        known = expected + words(title)
        strays += [bool(words(h.title or "") - known) for h in document.layout.headings]
    precision, recall = map(mean, zip(*scores))
    good = sum(min(score) >= _GOOD for score in scores)
    print(f"{good} of {len(scores)} pages have word precision and recall of {_GOOD} or more")
    print(f"Mean precision {precision:.3f}, recall {recall:.3f}")
    print(f"{sum(strays)} of {len(strays)} headings have words that the article lacks")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
