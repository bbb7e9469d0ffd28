"""ASAM MDF, through asammdf: named signals, and raw CAN frames that DBC files decode."""

import logging
import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from asammdf import MDF
from asammdf.blocks.mdf_v3 import MDF3
from asammdf.blocks.mdf_v4 import MDF4

from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.errors import InputError
from roadjury.engine.io.frames import TypedTable
from roadjury.engine.io.limits import MAX_FILE_BYTES, MAX_ROWS, check_count, check_size
from roadjury.engine.io.table import Table
from roadjury.engine.io.table_files import damage_reported
from roadjury.engine.messages import Message

_UNFINALISED_FLAGS = slice(60, 64)
_BUS_EVENT = re.compile(r"(CAN|LIN|FLX|ETH)_([A-Za-z]*Frame|[A-Za-z]+Error|WakeUp|LongDom)(\.|$)")
"""The channels that the standard defines for raw bus traffic."""
_OTHER_MASTERS = {2: "rad", 3: "m", 4: ""}
"""The synchronisation types angle, distance and index, with the units that the standard gives them."""
_MOST_FLAG_VALUES = 16
_LENGTHS_AND_ANGLES = ("m", "km", "deg", "rad")
_NO_VALUE = re.compile(
    rb"not.?avail|unavail|\bs?n/?a\b|_sna\b|invalid|error|fault|fail|init|undefined|unknown|no.?(data|value|signal)"
    rb"|reserved|fehler|ungue?ltig|nicht",
    re.IGNORECASE,
)
"""How value tables name the codes that stand in for a measurement."""

# Both libraries report to the console what the messages below already say.
for _library in ("asammdf", "canmatrix"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)
# Every file is closed here. asammdf's own finaliser prints a traceback for one that failed to open.
for _version in (MDF3, MDF4):
    if "__del__" in vars(_version):
        del _version.__del__


class SignalLog:
    """An open MDF. Its tables can be read until `resources` is closed."""

    def __init__(self, path: Path, log: MDF, resources: ExitStack, notes: tuple[Message, ...] = ()) -> None:
        self.path, self.notes, self._log, self._resources = path, notes, log, resources
        self.time_zero: datetime | None = log.header.start_time

    @classmethod
    def open(cls, path: Path, resources: ExitStack) -> "SignalLog":
        check_size(str(path), path.stat().st_size, MAX_FILE_BYTES)
        with damage_reported(path, "MDF"):
            return cls(path, resources.enter_context(MDF(_stream(path, resources))), resources)

    @property
    def has_can_frames(self) -> bool:
        return "CAN_DataFrame" in self._log.channels_db

    def named_signals(self) -> list[Table]:
        """A table for each group of signals."""
        with damage_reported(self.path, "MDF"):
            return self._tables(self._log)

    def decoded_signals(self, dbcs: Sequence[Path]) -> list[Table]:
        """A table for each kind of CAN frame that these files describe."""
        for dbc in dbcs:
            if not dbc.is_file():
                raise InputError(Message("tables.dbc_missing", dbc=dbc), self.path)
        try:
            decoded = self._log.extract_bus_logging({"CAN": [(dbc, 0) for dbc in dbcs]})
        except Exception as error:
            cause = Message("tables.dbc_damaged", dbcs=[dbc.name for dbc in dbcs], reason=error)
            raise InputError(cause, self.path) from error
        with damage_reported(self.path, "MDF"):
            return self._tables(self._resources.enter_context(decoded))

    def _tables(self, log: MDF) -> list[Table]:
        tables: list[Table] = []
        groups: Sequence[Any] = log.groups
        for at, group in enumerate(groups):
            check_count(str(self.path), group.channel_group.cycles_nr, MAX_ROWS, "rows")
            if group.channel_group.cycles_nr and len((table := _Group(self.path, log, at)).names) > 1:
                table.time_zero = self.time_zero
                tables.append(table)
        return tables


class _Group(TypedTable):
    """A channel group, whose signals are decoded when they are wanted."""

    def __init__(self, path: Path, log: MDF, group: int) -> None:
        self.source, self.title, self._log, self._group = str(path), f"group {group + 1}", log, group
        self._master = log.masters_db.get(group)
        channels: Sequence[Any] = log.groups[group].channels
        self._indices = [at for at, channel in enumerate(channels) if not _BUS_EVENT.match(channel.name)]
        headings = [self._heading(channels[at], at) for at in self._indices]
        self.names, self.units = tuple(name for name, _ in headings), tuple(unit for _, unit in headings)

    def _heading(self, channel: Any, index: int) -> tuple[str, str]:
        unit = self._log.get_channel_unit(group=self._group, index=index)
        if index != self._master:
            return channel.name, unit
        synchronised_by = getattr(channel, "sync_type", 1)
        if synchronised_by in _OTHER_MASTERS or unit in _LENGTHS_AND_ANGLES:
            return {3: "distance", 4: "index"}.get(synchronised_by, "master"), _OTHER_MASTERS.get(
                synchronised_by, unit
            )
        return "time", "s"

    def holds_numbers(self, column: int) -> bool:
        return True

    def column(self, at: int) -> pd.Series:
        with damage_reported(self.source, "MDF"):
            return pd.Series(self._samples(self._indices[at]), copy=False)

    def _samples(self, index: int) -> Floats:
        if index == self._master:
            return np.asarray(self._log.get_master(self._group), float)
        place = [(None, self._group, index)]
        # Tables that turn a flag's values into words are skipped; scaling still applies.
        [signal] = self._log.select(place, ignore_value2text_conversions=True, copy_master=False)
        if signal.samples.dtype.kind not in "biuf" or signal.samples.ndim > 1:
            return np.full(len(signal), np.nan)
        values = signal.samples.astype(float)
        if signal.invalidation_bits is not None:
            values[np.asarray(signal.invalidation_bits, bool)] = np.nan
        # A flag has no unit, and its own "invalid" is a value.
        if signal.unit or len(np.unique(values)) > _MOST_FLAG_VALUES:
            values[_is_code(self._log.select(place, raw=True, copy_master=False)[0])] = np.nan
        return values


def _is_code(raw: Any) -> Bools:
    """The samples that the signal's value table calls "not available" or the like."""
    conversion = raw.conversion
    texts = getattr(conversion, "referenced_blocks", {}).values()
    if not any(isinstance(text, bytes) and _NO_VALUE.search(text) for text in texts):
        return np.zeros(len(raw.samples), bool)
    distinct, places = np.unique(raw.samples, return_inverse=True)
    meanings = conversion.convert(distinct, as_object=True)
    return np.array([isinstance(each, bytes) and bool(_NO_VALUE.search(each)) for each in meanings])[places]


def _stream(path: Path, resources: ExitStack) -> Any:
    """The open file. asammdf mends an unfinalised file in place, so it gets a copy of such a one."""
    stream = resources.enter_context(path.open("rb"))
    if not any(stream.peek()[_UNFINALISED_FLAGS]):
        return stream
    copy = resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return copy
