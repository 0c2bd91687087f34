"""What a pipeline makes of the examples. Run with a release, this writes that release's results.

Usage: python results.py FOLDER
"""

import json
import sys
from pathlib import Path

import spacy
from spacy.tokens import DocBin

import spacy_toc

EXAMPLES = Path(__file__).parents[2] / "examples"
QUERIES = "How is honey harvested?", "varroa mites in winter", None


def pipeline_results(folder):
    nlp = spacy.load(folder, config={"components.toc_segmenter.max_words": 300})
    results = []
    for query in QUERIES:
        doc = nlp.make_doc((EXAMPLES / "beekeeping.txt").read_text("utf-8"))
        doc._.qsum_query, doc._.qsum_words = query, 70
        sentences = nlp(doc)._.qsum_result["sentences"]
        results.append(sorted([s["start"], s["end"], s["score"]] for s in sentences))
    return {"sections": doc._.toc_sections, "summaries": results}


def docbin_results(file):
    docs = DocBin().from_disk(file).get_docs(spacy.blank("en").vocab)
    return [spacy_toc.contents(doc).to_dict(candidates=8) for doc in docs]


def results(folder):
    files = (file for file in folder.glob("*.spacy") if file.stem != "spans")  # No user data.
    found = {"pipeline": pipeline_results(folder / "pipeline")}
    found |= {file.name: docbin_results(file) for file in files}
    return json.loads(json.dumps(found))


if __name__ == "__main__":
    print(json.dumps(results(Path(sys.argv[1])), separators=(",", ":")))
