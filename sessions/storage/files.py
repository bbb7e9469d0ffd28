"""Writes files whole or not at all, and never over a study or a pack."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message

STUDY_SUFFIX, PACK_SUFFIX = ".roadjury", ".rjpack"
_STUDY_HEADER = re.compile(rb"SQLite format 3\x00.{52}RJ", re.DOTALL)
"""Our application ids, at byte 68, begin with RJ."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft's path. The draft takes the place of `path`, unless that is a study or a pack."""
    refuse_study(path)
    with drafting(path) as draft:
        yield draft


def refuse_study(path: Path) -> None:
    """Raises if `path` is a study or a pack, whatever its name, or a damaged file that is named like one."""
    with suppress(OSError), path.open("rb") as file:
        if _STUDY_HEADER.match(file.read(72)) or path.suffix.lower() in (STUDY_SUFFIX, PACK_SUFFIX):
            raise InputError(Message("files.is_study"), path)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yields a draft's path. The draft takes the place of `path` once it is completely on disk."""
    target = path.resolve()  # A link keeps pointing at the file.
    draft = target.with_name(f".{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(Message("files.cannot_write", cause=error.strerror or error), path) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def unused_path(path: Path) -> Path:
    """`path`, or the first of 'name 2', 'name 3', ... that is free."""
    candidates = (path.with_stem(f"{path.stem} {n}") if n > 1 else path for n in count(1))
    return next(candidate for candidate in candidates if not candidate.exists())
