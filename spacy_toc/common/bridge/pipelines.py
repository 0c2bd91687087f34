"""Load the pipeline that a command's options name."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import dict_to_dot, load_config, load_model_from_config

from ..lang.profile import get_profile
from ..runtime.errors import InputError, check_type

_DETECT = "detect_language"


def load_pipeline(model: str | Path, lang: str | None = None, **options: Any) -> Language:
    """Load a folder, an installed package or a config. `options` are those of `spacy.load`."""
    check_type("model", model, str, Path)
    config = dict_to_dot(dict(options.pop("config", None) or {}), for_overrides=True)
    if lang is not None:
        config["nlp.lang"] = get_profile(lang).code
    is_config = Path(model).suffix == ".cfg" and Path(model).is_file()
    file = Path(model) if is_config else Path(model, "config.cfg")
    if "nlp.lang" in config and file.is_file() and _DETECT in file.read_text("utf-8", "replace"):
        config[f"nlp.tokenizer.{_DETECT}"] = False
    if is_config:
        return load_model_from_config(load_config(model, config), auto_fill=True, **options)
    if not (file.is_file() or spacy.util.is_package(str(model))):
        raise InputError(f"{model}: not a pipeline's folder or an installed pipeline")
    try:
        return spacy.load(model, config=config, **options)
    except InputError:
        raise
    except Exception as error:  # spaCy's loaders raise many kinds for a damaged folder.
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"{model}: cannot load the pipeline: {cause}") from None
