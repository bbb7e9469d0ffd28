"""Android GnssLogger: several kinds of row in one file, each with its header in a comment at the top."""

import io
import re
from collections import Counter
from functools import partial

from roadjury.engine.errors import InputError
from roadjury.engine.io.delimited import DelimitedTable
from roadjury.engine.io.table import Table
from roadjury.engine.io.text import Head, Opener, read_blocks
from roadjury.engine.messages import Message

_HEADER = re.compile(r"^# *((Fix|Accel|Gyro),[^\r\n]+)", re.MULTILINE)
_ROW = re.compile(r"^(?:Fix|Accel|Gyro),.*\n?", re.MULTILINE)
_PROVIDERS = ("GPS", "FLP", "FUSED")
"""Best first: the receiver's own fixes, then those fused with other sensors. Mixed, they make a zigzag."""
_LEAST_SHARE = 0.5
"""A better provider is taken if it has this share of the busiest provider's fixes."""


def is_gnss_log(text: str) -> bool:
    return text.lstrip().startswith("#") and re.search(r"(?m)^# *Fix,Provider,", text) is not None


def read_gnss_log(source: str, opener: Opener, head: Head) -> list[Table]:
    """A table of one provider's fixes, and one each of the accelerometer and the gyroscope."""
    headers = {kind: line for line, kind in _HEADER.findall(head.text)}
    rows: dict[str, list[str]] = {kind: [] for kind in headers}
    for block in read_blocks(source, opener, head.encoding):
        for row in _ROW.findall(block.text):
            rows.get(row.partition(",")[0], []).append(row)
    providers = [row.split(",")[1].upper() for row in rows["Fix"]]
    if not providers:
        raise InputError(Message("tables.gnss_without_fixes"), source)
    counts = Counter(providers)
    busiest, most = counts.most_common(1)[0]
    best = next((name for name in _PROVIDERS if counts[name] >= _LEAST_SHARE * most), busiest)
    rows["Fix"] = [row for row, provider in zip(rows["Fix"], providers, strict=True) if provider == best]
    tables: list[Table] = []
    for kind, header in headers.items():
        if rows[kind]:
            data = "".join([f"Kind{header.removeprefix(kind)}\n", *rows[kind]]).encode()
            tables.append(DelimitedTable(source, partial(io.BytesIO, data), len(data)))
            tables[-1].title = kind
    if others := len(providers) - counts[best]:
        provider = best if best in _PROVIDERS else "the busiest"
        tables[0].notes = (Message("tables.other_providers", count=others, provider=provider),)
    return tables
