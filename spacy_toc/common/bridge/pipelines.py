"""Load the pipeline that a command's options name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..lang.profile import get_profile
from ..runtime.errors import InputError


def load_pipeline(
    model: str | Path, lang: str | None = None, overrides: Mapping[str, Any] | None = None
) -> Language:
    """Load a folder or an installed package. `overrides` has dotted keys, as in `spacy train`."""
    config = dict(overrides or {})
    if lang is not None:
        config["nlp.lang"] = get_profile(lang).code
    if not (Path(model, "config.cfg").is_file() or spacy.util.is_package(str(model))):
        raise InputError(f"{model}: not a pipeline's folder or an installed pipeline")
    try:
        return spacy.load(model, config=config)
    except InputError:
        raise
    except Exception as error:  # spaCy's loaders raise many kinds for a damaged folder.
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"{model}: cannot load the pipeline: {cause}") from None
