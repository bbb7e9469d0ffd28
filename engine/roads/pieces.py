"""An OpenStreetMap file, cut into small files of the same format.

pyosmium reads a file in one call, which holds the interpreter's lock and reports nothing. Fed piece by piece,
it leaves room for progress, for cancelling and for the window.
"""

import bz2
import gzip
import re
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message

MAP_SUFFIXES = (".pbf", ".osm", ".osm.gz", ".osm.bz2")
PIECE_BYTES = 1 << 19
_LARGEST_BLOCK_BYTES = 32 << 20
"""The PBF format's own limit. No XML element comes near it either."""
_XML_ELEMENT = re.compile(rb"<(?:node|way|relation)\s")
_NEGATIVE_NODE = re.compile(rb"""(<(?:node id|nd ref)=["'])-(\d+)""")
_ABOVE_ALL_NODES = 1 << 60
_PBF_SIZE_FIELD = 3


class Piece(NamedTuple):
    content: bytes
    format: str
    """As pyosmium names it."""
    share_read: float


def is_map_name(path: Path) -> bool:
    return path.name.lower().endswith(MAP_SUFFIXES)


def read_pieces(path: Path) -> Iterator[Piece]:
    """The format is told from the content, since browsers rename and unpack downloads."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(16)
        file.seek(0)
        if b"OSMHeader" in start:
            kind, contents = "pbf", _pbf_pieces(file)
        elif start.startswith(b"\x1f\x8b"):
            kind, contents = "osm", _xml_pieces(gzip.GzipFile(fileobj=file), path)
        else:
            kind, contents = "osm", _xml_pieces(bz2.BZ2File(file) if start[:3] == b"BZh" else file, path)
        for content in contents:
            if kind == "osm":
                content = _NEGATIVE_NODE.sub(_renumbered, content)
            yield Piece(content, kind, file.tell() / size)


def _renumbered(node: re.Match[bytes]) -> bytes:
    """Editors number the nodes that a user has drawn below zero, where pyosmium keeps no places."""
    return b"%s%d" % (node[1], _ABOVE_ALL_NODES + int(node[2]))


def _pbf_pieces(file: BufferedIOBase) -> Iterator[bytes]:
    header, blocks = _pbf_block(file), b""
    while block := _pbf_block(file):
        blocks += block
        if len(blocks) >= PIECE_BYTES:
            yield header + blocks
            blocks = b""
    yield header + blocks


def _pbf_block(file: BufferedIOBase) -> bytes:
    """The next block: the length of its header, that header, and as many bytes as the header states."""
    if not (prefix := file.read(4)):
        return b""
    header = _read_exactly(file, int.from_bytes(prefix))
    fields = iter(header)
    while (key := _varint(fields)) >> 3 != _PBF_SIZE_FIELD:
        for _ in range(min(_varint(fields), len(header))):
            next(fields, None)
        if not key:
            raise EOFError("a block has no size")
    return prefix + header + _read_exactly(file, _varint(fields))


def _varint(data: Iterator[int]) -> int:
    value = 0
    for place, byte in enumerate(data):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            break
    return value


def _read_exactly(file: BufferedIOBase, size: int) -> bytes:
    if size > _LARGEST_BLOCK_BYTES or len(content := file.read(size)) < size:
        raise EOFError("a block is incomplete")
    return content


def _xml_pieces(file: BufferedIOBase, path: Path) -> Iterator[bytes]:
    text = file.read(PIECE_BYTES)
    if not re.search(rb"<osm[\s>]", text):
        raise InputError(Message("roads.not_an_extract"), path)
    first = _XML_ELEMENT.search(text)
    prologue = text[: first.start()] if first else b""
    while more := file.read(PIECE_BYTES):
        if prologue and (element := _XML_ELEMENT.search(more)):
            yield text + more[: element.start()] + b"</osm>"
            text = prologue + more[element.start() :]
        elif len(text := text + more) > _LARGEST_BLOCK_BYTES:
            raise EOFError("an element does not end")
    yield text
