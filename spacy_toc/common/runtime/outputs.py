"""Write files whole or not at all, and replace nothing unasked."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from .errors import InputError
from .files import STDIN, naming

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def check_output(output: str | Path, inputs: Iterable[str | Path], *, force: bool) -> None:
    """Refuse, before any work, an output that is an input or that would replace a file."""
    with naming(output):
        found = _status(output, 1)
        if found is None:
            if str(output) != STDIN and not Path(output).resolve().parent.is_dir():
                raise InputError("not a file in a folder that exists")
        elif stat.S_ISDIR(found.st_mode):
            raise InputError("a folder, where a file's name is needed")
        elif stat.S_ISREG(found.st_mode):
            if any(os.path.samestat(found, s) for path in inputs if (s := _status(path, 0))):
                raise InputError("the output is an input itself: name a new file")
            if not (force or _is_standard_output(output)):
                raise InputError("already there: give --force to replace it")


def write_file(output: str | Path, data: bytes, *, original: str | None = None) -> None:
    """Write a file, or "-". A copy is as private as its `original`."""
    if _is_standard_output(output):
        sys.stdout.buffer.write(data)
        return
    found = _status(output, 1)
    if found is None:
        source = _status(original, 0) if original not in (None, STDIN) else None
        _swap_in(Path(output).resolve(), data, None, source.st_mode | 0o600 if source else 0o666)
    elif not stat.S_ISREG(found.st_mode):  # A pipe, or a device.
        Path(output).write_bytes(data)
    else:
        _replace(Path(output).resolve(), data, found)


def _replace(target: Path, data: bytes, found: os.stat_result) -> None:
    """Keep the file's owner, permissions and links."""
    if not (found.st_mode & _WRITABLE and os.access(target, os.W_OK)):
        raise InputError("the file is read-only")
    if found.st_nlink == 1:
        with suppress(PermissionError):  # Another's file, or a folder that is read-only.
            return _swap_in(target, data, found, 0o600)
    with target.open("r+b", buffering=0) as file:
        try:  # Growing comes first, so that a full disk leaves the old text.
            file.seek(found.st_size)
            _write_all(file.fileno(), data[found.st_size :])
        except OSError:
            file.truncate(found.st_size)
            raise
        file.seek(0)
        _write_all(file.fileno(), data)
        file.truncate(len(data))
    return None


def _swap_in(target: Path, data: bytes, found: os.stat_result | None, mode: int) -> None:
    draft = target.with_name(f".spacy-toc-{uuid4().hex[:12]}.tmp")
    try:
        with open(
            draft, "xb", 0, opener=lambda path, how: os.open(path, how, mode & 0o666)
        ) as file:
            if found:
                if hasattr(os, "chown"):
                    os.chown(draft, found.st_uid, found.st_gid)
                shutil.copystat(target, draft)  # With any access control list.
                os.utime(draft)
            _write_all(file.fileno(), data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
    os.fsync(descriptor)


def _status(path: str | Path | None, stream: int) -> os.stat_result | None:
    try:
        return os.fstat(stream) if str(path) == STDIN else Path(str(path)).stat()
    except (FileNotFoundError, NotADirectoryError):
        return None


def _is_standard_output(output: str | Path) -> bool:
    return str(output) in (STDIN, "/dev/stdout")
