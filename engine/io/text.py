"""Bytes to text."""

import io
import math
import re
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

import charset_normalizer

from roadjury.engine.errors import InputError
from roadjury.engine.io.limits import MAX_LINE_BYTES, MIB
from roadjury.engine.messages import Message

Opener = Callable[[], IO[bytes]]
"""Opens the same bytes anew on each call: a file, a member of an archive, or memory."""

HEAD_BYTES = MIB // 4
BLOCK_CHARACTERS = 4 * MIB
_PADDING = re.compile(rb"\0\0\0\0(?:\0{4}){3,}")
"""A logger that loses power leaves the rest of its file, or of a cluster, filled with NUL bytes."""

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""The first that fits is taken: tables of numbers give a detector too few letters to rank them by."""
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_MOST_CONTROLS, _GLANCE_CHARACTERS = 4, 512
_PADDING_TEXT = re.compile(r"\x00{8,}")


class Head(NamedTuple):
    """The top of a text file."""

    text: str
    encoding: str


class Block(NamedTuple):
    """Whole lines, of which only the file's last may lack its end."""

    text: str
    cut_lines: int
    """How many lines were left out because padding cut them short."""


def read_head(source: str, opener: Opener) -> Head:
    with opener() as stream:
        head = stream.read(HEAD_BYTES)
    if len(head) == HEAD_BYTES:
        head = head.rstrip(bytes(range(128, 256)))  # not half a character
    matches = charset_normalizer.from_bytes(
        _PADDING.sub(b"", head), cp_isolation=_ENCODINGS, threshold=math.inf
    )
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    text = str(match or "").lstrip("\ufeff").rstrip("\0")
    if match is None or len(_CONTROLS.findall(text, 0, _GLANCE_CHARACTERS)) > _MOST_CONTROLS:
        raise InputError(Message("tables.binary"), source)
    if not text or text.isspace():
        raise InputError(Message("tables.empty"), source)
    return Head(text.replace("\0", ""), match.encoding)


def open_text(opener: Opener, encoding: str) -> IO[str]:
    """The file as text, in which every kind of line end reads as a newline."""
    return io.TextIOWrapper(opener(), "utf_8_sig" if encoding == "utf_8" else encoding, errors="replace")


def read_all(opener: Opener, encoding: str) -> str:
    """The whole text, without NUL padding."""
    with open_text(opener, encoding) as stream:
        return stream.read().replace("\0", "")


def read_blocks(source: str, opener: Opener, encoding: str, skipped_lines: int = 0) -> Iterator[Block]:
    """The lines after the first `skipped_lines`, some megabytes at a time and without NUL padding."""
    with open_text(opener, encoding) as stream:
        for _ in range(skipped_lines):
            stream.readline()
        while text := stream.read(BLOCK_CHARACTERS):
            rest = stream.readline(MAX_LINE_BYTES)
            if len(rest) == MAX_LINE_BYTES and "\0" not in rest:
                raise InputError(Message("tables.long_line", limit_mib=MAX_LINE_BYTES // MIB), source)
            text += rest
            yield _without_padding(text) if "\0" in text else Block(text, 0)


def _without_padding(text: str) -> Block:
    *padded, last = _PADDING_TEXT.split(text)
    whole = [piece[: piece.rfind("\n") + 1] for piece in padded]
    cut_lines = sum(len(lines) < len(piece) for lines, piece in zip(whole, padded, strict=True))
    return Block("".join([*whole, last]).replace("\0", ""), cut_lines)
