"""Find a pretrained model's files: in a folder, in the user's cache, or on Hugging Face."""

from importlib.util import find_spec
from pathlib import Path

from ..runtime.errors import InputError

FILES = "config.json", "tokenizer.json", "model.safetensors"
_LIBRARIES = "ctranslate2", "huggingface_hub", "tokenizers"


def require_libraries() -> None:
    """Say what to install, if the `accurate` extra is missing."""
    if not all(map(find_spec, _LIBRARIES)):
        raise InputError(
            'pretrained models need an extra: in the checkout, run pip install ".[accurate]"'
        )


def model_folder(name: str, revision: str | None = None) -> Path:
    """Return the folder of `FILES`. The network is used only if they are not yet on the disk."""
    if Path(name).is_dir():
        if lacking := [file for file in FILES if not Path(name, file).is_file()]:
            raise InputError(f"{name}: the model's folder lacks {', '.join(lacking)}")
        return Path(name)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        for file in FILES:
            found = try_to_load_from_cache(name, file, revision=revision)
            path = (
                found if isinstance(found, str) else hf_hub_download(name, file, revision=revision)
            )
    except Exception as error:  # The hub's client raises its own kinds, and those of its transport.
        raise InputError(
            f"{name}: cannot download the model ({type(error).__name__}). Connect once, or fetch "
            f"{', '.join(FILES)} from Hugging Face and give their folder as the model's name"
        ) from None
    return Path(path).parent
