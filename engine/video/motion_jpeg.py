"""Writes JPEG pictures as an AVI file, which needs no video encoder."""

import struct
from collections.abc import Sequence
from itertools import accumulate

_HAS_INDEX = _IS_KEY_FRAME = 0x10


def avi_bytes(pictures: Sequence[bytes], size: tuple[int, int], rate_hz: int) -> bytes:
    """The RIFF chunks of AVI 1.0: main header, one video stream's header and format, frames and index."""
    count, largest = len(pictures), max(map(len, pictures))
    main = struct.pack("<10I16x", 10**6 // rate_hz, 0, 0, _HAS_INDEX, count, 0, 1, largest, *size)
    stream = struct.pack("<4s4s12x7I4H", b"vids", b"MJPG", 1, rate_hz, 0, count, largest, 0, 0, 0, 0, *size)
    bitmap = struct.pack("<3I2H4sI16x", 40, *size, 1, 24, b"MJPG", 3 * size[0] * size[1])
    streams = _chunk(b"LIST", b"strl" + _chunk(b"strh", stream) + _chunk(b"strf", bitmap))
    frames = [_chunk(b"00dc", picture) for picture in pictures]
    index = b"".join(
        struct.pack("<4s3I", b"00dc", _IS_KEY_FRAME, offset, len(picture))
        for offset, picture in zip(accumulate(map(len, frames), initial=4), pictures, strict=False)
    )
    header = _chunk(b"LIST", b"hdrl" + _chunk(b"avih", main) + streams)
    return _chunk(
        b"RIFF", b"AVI " + header + _chunk(b"LIST", b"movi" + b"".join(frames)) + _chunk(b"idx1", index)
    )


def _chunk(name: bytes, data: bytes) -> bytes:
    return name + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)
