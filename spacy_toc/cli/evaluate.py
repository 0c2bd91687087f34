"""`spacy-toc evaluate`."""

import json
from typing import Annotated

from typer import Argument, Option

from .. import load
from ..common.runtime.console import progress, write
from . import options


def evaluate(
    gold: Annotated[str, Argument(metavar="GOLD", help="Trees in JSON Lines, or their folder.")],
    model: options.Model = None,
    lang: options.Lang = None,
    given_length: Annotated[
        bool,
        Option("--given-length", help="Tell the model each title's length, as the paper does."),
    ] = False,
) -> None:
    """Score titles for the gold trees, and sections for their text without headings."""
    from ..common.runtime.errors import InputError
    from ..components.corpus import read_trees
    from ..components.evaluation import evaluate_trees

    nlp = load(model, lang=lang)
    scores = evaluate_trees(nlp, progress(read_trees(gold), "Trees"), given_length=given_length)
    if not scores["sources"]:
        raise InputError(f"{gold}: no trees with titled sections")
    write(json.dumps(scores, indent=2))
