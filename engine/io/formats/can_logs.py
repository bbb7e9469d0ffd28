"""Raw CAN in candump, Vector ASC and BLF, through python-can. Frames are decoded as in an MDF."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import can
import numpy as np
from asammdf import MDF, Signal, Source

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.io.formats.mdf import SignalLog
from roadjury.engine.io.limits import MAX_DOCUMENT_BYTES, MAX_ROWS, check_count, check_size
from roadjury.engine.io.signatures import CANDUMP_LINE, Format
from roadjury.engine.io.table_files import damage_reported
from roadjury.engine.messages import Message

_CLASSIC_BYTES = 8
_BUS_EVENTS_FLAG = 2
_LEADING_TIME = re.compile(r"(?m)^\s*(\d+\.\d+)(?=\s)")
_RELATIVE_TIMES = re.compile(r"(?mi)^base\s+\w+\s+timestamps\s+relative")

logging.getLogger("can").setLevel(logging.CRITICAL)


def open_can_log(path: Path, kind: Format, resources: ExitStack) -> SignalLog:
    """The log's data frames. One that breaks off is read as far as it goes."""
    check_size(str(path), path.stat().st_size, MAX_DOCUMENT_BYTES)
    notes: list[Message] = []
    with damage_reported(path, kind):
        reader = _reader(path, kind, resources, notes)
        times, rows = [], []
        for frame in _until_damaged(reader, notes):
            if not (frame.is_error_frame or frame.is_remote_frame):
                times.append(frame.timestamp)
                rows.append((frame.channel, frame.arbitration_id, frame.is_extended_id, bytes(frame.data)))
                check_count(str(path), len(rows), MAX_ROWS, "frames")
        if not rows:
            raise InputError(Message("tables.no_can_frames"), path)
        # Vector's files state their start by the logging PC's clock, without a zone.
        zero_s = getattr(reader, "start_timestamp", 0.0) or getattr(reader, "start_time", 0.0)
        log = SignalLog(
            path,
            resources.enter_context(frames_as_mdf(np.array(times) - zero_s, rows)),
            resources,
            tuple(notes),
        )
        log.time_zero = None
        if zero_s:
            log.time_zero = datetime.fromtimestamp(zero_s, UTC if kind is Format.BLF else None).replace(
                tzinfo=None
            )
    return log


def frames_as_mdf(time_s: Floats, rows: list[tuple[Any, int, bool, bytes]]) -> MDF:
    """A bus log of frames, each given as its bus, its identifier, whether that is extended, and its data."""
    buses, identifiers, extended, payloads = zip(*rows, strict=True)
    numbers: dict[Any, int] = {}
    lengths = list(map(len, payloads))
    width = max(_CLASSIC_BYTES, *lengths)
    # Bytes that were not sent read as "not available".
    data = np.frombuffer(b"".join(payload.ljust(width, b"\xff") for payload in payloads), np.uint8)
    fields: dict[str, tuple[str, Any]] = {
        "BusChannel": ("u1", [numbers.setdefault(bus, len(numbers) + 1) for bus in buses]),
        "ID": ("<u4", identifiers),
        "IDE": ("u1", extended),
        "DLC": ("u1", np.minimum(lengths, _CLASSIC_BYTES)),
        "DataLength": ("u1", lengths),
        "DataBytes": (f"({width},)u1", data.reshape(-1, width)),
    }
    frames = np.zeros(len(rows), [(f"CAN_DataFrame.{name}", kind) for name, (kind, _) in fields.items()])
    for name, (_, values) in fields.items():
        frames[f"CAN_DataFrame.{name}"] = values
    order = np.argsort(time_s, kind="stable")
    bus = Source("CAN", "CAN", "", Source.SOURCE_BUS, Source.BUS_TYPE_CAN)
    log = MDF()
    log.append([Signal(frames[order], time_s[order], name="CAN_DataFrame", source=bus)], acq_source=bus)
    group: Any = log.groups[0].channel_group
    group.flags |= _BUS_EVENTS_FLAG
    return log


def _reader(path: Path, kind: Format, resources: ExitStack, notes: list[Message]) -> Iterable[can.Message]:
    if kind is Format.BLF:
        return can.BLFReader(resources.enter_context(path.open("rb")))
    text = path.read_text("utf_8_sig", "replace").replace("\0", "")
    if kind is Format.ASC:
        whole = text[: text.rfind("\n") + 1]
        return can.ASCReader(io.StringIO(_with_absolute_times(whole)), relative_timestamp=False)
    lines = [line for line in text.split("\n") if line.strip()]
    # A last line without its end may have lost some of its bytes.
    good = [line for line in lines[: None if text.endswith("\n") else -1] if CANDUMP_LINE.fullmatch(line)]
    if len(good) < len(lines):
        notes.append(Message("tables.broken_lines", count=len(lines) - len(good)))
    return can.CanutilsLogReader(io.StringIO("\n".join(good)))


def _with_absolute_times(text: str) -> str:
    """An ASC file may give each event's time since the one before, which python-can does not add up."""
    if not _RELATIVE_TIMES.search(text):
        return text
    sums = iter(np.cumsum([float(step) for step in _LEADING_TIME.findall(text)]))
    return _LEADING_TIME.sub(lambda _: f"{next(sums):.6f}", text)


def _until_damaged(reader: Iterable[can.Message], notes: list[Message]) -> Iterator[can.Message]:
    count = 0
    try:
        for count, frame in enumerate(reader, 1):  # noqa: B007
            yield frame
    except Exception:
        if not count:
            raise
        notes.append(Message("tables.cut_off"))
