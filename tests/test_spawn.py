import subprocess
import sys
from pathlib import Path

PROGRAM = """
import multiprocessing, sys, spacy

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    text = open(sys.argv[1], encoding="utf-8").read()
    texts = [text, "", text[:3000]]
    blank = spacy.blank("en")
    for name in ("brown_cluster_tagger", "toc_segmenter", "toc_title_generator"):
        blank.add_pipe(name)

    def outlines(nlp, processes):
        docs = nlp.pipe(texts, n_process=processes, batch_size=1)
        return [[(s.label_, s.start_char) for s in doc.spans["toc"]] for doc in docs]

    bundled = spacy.load("spacy_toc")
    assert outlines(blank, 2) == outlines(bundled, 2) == outlines(bundled, 1)
    print(outlines(bundled, 1)[0])
"""


def test_outlines_are_the_same_in_spawned_processes_and_under_any_hash_seed(tmp_path, monkeypatch):
    (tmp_path / "program.py").write_text(PROGRAM)
    example = Path(__file__).parent.parent / "examples" / "beekeeping.txt"
    outputs = set()
    for seed in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        command = [sys.executable, tmp_path / "program.py", example]
        outputs.add(subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout)
    assert len(outputs) == 1 and outputs.pop().count("(") > 3
