"""Bytes to text."""

import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import IO, Any

import charset_normalizer

from roadjury.engine.errors import InputError
from roadjury.engine.io.limits import MAX_LINE_BYTES, MIB

Opener = Callable[[], IO[bytes]]
"""Opens the same bytes anew on each call: a file, a member of an archive, or memory."""

HEAD_BYTES = MIB // 4
BLOCK_BYTES = MIB
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""In order of preference: tables of numbers give a detector too few letters to go by."""
_LONE_RETURN = re.compile(r"\r[^\n]")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")


def read_head(source: str, opener: Opener) -> tuple[str, str]:
    """The text at the top of a file, and its encoding."""
    with opener() as stream:
        head = stream.read(HEAD_BYTES)
    if len(head) == HEAD_BYTES:
        head = head.rstrip(bytes(range(128, 256)))  # not half a character
    matches = charset_normalizer.from_bytes(
        head, cp_isolation=_ENCODINGS, threshold=99, steps=1, chunk_size=64
    )
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    text = str(match or "").lstrip("\ufeff")
    if match is None or len(_CONTROLS.findall(text, 0, 512)) > 4:
        raise InputError(f"{source}: this is a binary file of a kind that RoadJury does not read.")
    if not text or text.isspace():
        raise InputError(f"{source}: the file is empty.")
    return text, match.encoding


def open_text(opener: Opener, encoding: str) -> IO[str]:
    """Every kind of line end reads as a newline."""
    return io.TextIOWrapper(opener(), "utf_8_sig" if encoding == "utf_8" else encoding, errors="replace")


def read_blocks(source: str, opener: Opener, head: str, encoding: str, skipped_lines: int) -> Iterator[bytes]:
    """Whole lines as UTF-8, a megabyte at a time. Most logs are ASCII, which is passed on undecoded."""
    as_bytes = encoding in ("utf_8", "cp1252") and not ("\r" in head and _LONE_RETURN.search(head))
    stream: IO[Any] = opener() if as_bytes else open_text(opener, encoding)
    with stream:
        deque(islice(stream, skipped_lines), maxlen=0)
        while block := stream.read(BLOCK_BYTES):
            rest = stream.readline(MAX_LINE_BYTES)
            if len(rest) == MAX_LINE_BYTES:
                raise InputError(f"{source}: a line is longer than {MAX_LINE_BYTES // MIB} MiB, the limit.")
            block += rest
            if as_bytes and not block.isascii():
                block = block.decode(encoding, "replace").lstrip("\ufeff")
            yield block if isinstance(block, bytes) else block.encode(errors="replace")
