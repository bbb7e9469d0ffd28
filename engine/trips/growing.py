"""A text log that is still being written, read a few lines at a time."""

import codecs
import io
import re
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.io.delimited import DelimitedTable
from roadjury.engine.io.dialect import find_dialect
from roadjury.engine.io.limits import MAX_DOCUMENT_BYTES, check_size
from roadjury.engine.io.signatures import Format, format_in
from roadjury.engine.io.table_files import reading
from roadjury.engine.io.text import HEAD_BYTES, read_head
from roadjury.engine.io.text_formats import read_text_log
from roadjury.engine.messages import Message

_MARK_BYTES = 4096


class GrowingText:
    """Holds the header, the whole lines that have not been forgotten, and the line being written."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._decoder: codecs.IncrementalDecoder | None = None
        self._offset = 0
        self._first_bytes = self._last_bytes = b""
        self._header: str | None = None
        self._lines = self._unfinished = ""

    @property
    def fits_whole(self) -> bool:
        """Whether all that has been written so far can be read at once."""
        return self._offset <= MAX_DOCUMENT_BYTES

    def was_replaced(self) -> bool:
        """Whether the bytes read at the start, or most lately, are no longer there."""
        with reading(self._path), self._path.open("rb") as stream:
            first = stream.read(len(self._first_bytes))
            stream.seek(self._offset - len(self._last_bytes))
            return (first, stream.read(len(self._last_bytes))) != (self._first_bytes, self._last_bytes)

    def read_on(self) -> bool:
        """Whether there are new whole lines."""
        source = str(self._path)
        with reading(self._path), self._path.open("rb") as stream:
            check_size(source, stream.seek(0, io.SEEK_END) - self._offset, MAX_DOCUMENT_BYTES)
            stream.seek(self._offset)
            data = stream.read()
        if self._decoder is None:
            if not re.search(rb"[\r\n]", data):
                return False
            whole = data[: data.rfind(b"\n") + 1] if b"\0" not in data[:64] else data[: len(data) & ~1]
            encoding = (
                "utf_8"
                if format_in(data) is Format.NMEA
                else read_head(source, lambda: io.BytesIO(whole or data))[1]
            )
            if data.lstrip(codecs.BOM_UTF8 + b" \r\n").startswith((b"<", b"{", b"[{", b"PK", b"PAR1")):
                raise InputError(Message("reading.cannot_follow"), source)
            self._decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        self._offset += len(data)
        self._first_bytes = (self._first_bytes + data[:_MARK_BYTES])[:_MARK_BYTES]
        self._last_bytes = (self._last_bytes + data[-_MARK_BYTES:])[-_MARK_BYTES:]
        text = self._unfinished + self._decoder.decode(data).replace("\r\n", "\n").replace("\r", "\n")
        end = text.rfind("\n") + 1
        self._lines += text[:end]
        self._unfinished = text[end:]
        return end > 0

    def with_header(self, skipped_share: float = 0.0) -> str:
        """A log of its own, of the lines after this share of them."""
        if skipped_share and self._header is None:
            self._part_header()
        return (self._header or "") + self._lines[self._line_start(skipped_share) :]

    def forget(self, share: float) -> None:
        self._lines = self._lines[self._line_start(share) :]

    def _line_start(self, share: float) -> int:
        return self._lines.rfind("\n", 0, int(share * len(self._lines))) + 1

    def _part_header(self) -> None:
        source, data = str(self._path), self._lines[:HEAD_BYTES].encode()
        count = 0
        if format_in(data) is not Format.NMEA:
            table = read_text_log(source, lambda: io.BytesIO(data), len(data))[0]
            dialect = (
                table.dialect if isinstance(table, DelimitedTable) else find_dialect(source, data.decode())
            )
            count = dialect.lines_before_data
        *header, self._lines = self._lines.split("\n", count)
        self._header = "".join(f"{line}\n" for line in header)
