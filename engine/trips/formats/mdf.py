"""ASAM MDF, through asammdf: named signals, or raw CAN frames with a DBC file."""

import logging
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from asammdf import MDF
from asammdf.blocks.mdf_v3 import MDF3
from asammdf.blocks.mdf_v4 import MDF4

from roadjury.engine.arrays import Floats
from roadjury.engine.errors import InputError
from roadjury.engine.io.limits import MAX_FILE_BYTES, MAX_ROWS, check_count, check_size
from roadjury.engine.io.memory import Field, MemoryTable
from roadjury.engine.io.table import Table
from roadjury.engine.trips.columns.candidates import find_columns, shows_motion
from roadjury.engine.trips.findings import DbcNeeded
from roadjury.engine.trips.trip import ReadOptions

_MOST_NEIGHBOURS = 20
_UNFINALISED_FLAGS = slice(60, 64)

# Both libraries report to the console what the messages below already say.
for _library in ("asammdf", "canmatrix"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)
# Every file is closed here. asammdf's own finaliser prints a traceback for one that failed to open.
for _version in (MDF3, MDF4):
    if "__del__" in vars(_version):
        del _version.__del__


def open_mdf(path: Path, options: ReadOptions, resources: ExitStack) -> tuple[list[Table], tuple[str, ...]]:
    """A table for each group of signals, and notes."""
    check_size(str(path), path.stat().st_size, MAX_FILE_BYTES)
    with _damage_reported(path, "MDF"):
        log = resources.enter_context(MDF(_stream(path, resources)))
        named = _tables(path, log)
    if "CAN_DataFrame" not in log.channels_db or (not options.dbc and _show_motion(path, named, options)):
        if not named:
            raise InputError(f"{path}: the MDF file holds no signals.")
        return named, ()
    if options.dbc:
        if decoded := _decode(path, log, options.dbc, resources):
            return [*named, *decoded], ()
        raise DbcNeeded(f"{path}: no CAN frame in the log is described by {_names(options.dbc)}.")
    dbc, decoded = _decode_with_neighbour(path, log, resources)
    return [*named, *decoded], (f"The CAN frames were decoded with {dbc.name}, found beside the log.",)


def _stream(path: Path, resources: ExitStack) -> Any:
    """asammdf mends an unfinalised file in place, so it gets a copy."""
    stream = resources.enter_context(path.open("rb"))
    if not any(stream.peek()[_UNFINALISED_FLAGS]):
        return stream
    copy = resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return copy


def _decode_with_neighbour(path: Path, log: MDF, resources: ExitStack) -> tuple[Path, list[Table]]:
    """A DBC file in the same folder will do if all that yield motion agree on it."""
    neighbours = sorted(file for file in path.parent.iterdir() if file.suffix.lower() == ".dbc")
    fitting = {}
    for dbc in neighbours[:_MOST_NEIGHBOURS]:
        try:
            tables = _decode(path, log, [dbc], resources)
        except InputError:
            continue
        if _show_motion(path, tables, ReadOptions()):
            fitting[dbc] = tables
    readings = {_fingerprint(path, tables) for tables in fitting.values()} if len(fitting) > 1 else fitting
    if len(readings) == 1:
        return next(iter(fitting.items()))
    rivals = f" ({_names(list(fitting))} beside it decode it differently)" if fitting else ""
    raise DbcNeeded(
        f"{path}: the log holds raw CAN frames and needs its DBC file{rivals}. "
        "Choose the file when importing, or name it with --dbc FILE."
    )


def _decode(path: Path, log: MDF, dbcs: Sequence[Path], resources: ExitStack) -> list[Table]:
    for dbc in dbcs:
        if not dbc.is_file():
            raise InputError(f"{path}: its DBC file {dbc} does not exist.")
    with _damage_reported(path, f"MDF or DBC ({_names(dbcs)})"):
        decoded = log.extract_bus_logging({"CAN": [(dbc, 0) for dbc in dbcs]})
        return _tables(path, resources.enter_context(decoded))


def _tables(path: Path, log: MDF) -> list[Table]:
    tables: list[Table] = []
    groups: Sequence[Any] = log.groups
    for at, group in enumerate(groups):
        count, master = group.channel_group.cycles_nr, log.masters_db.get(at)
        check_count(str(path), count, MAX_ROWS, "rows")
        signals = [
            Field(
                channel.name,
                log.get_channel_unit(group=at, index=index),
                partial(_samples, path, log, at, index),
            )
            for index, channel in enumerate(group.channels)
            if index != master and not channel.name.startswith(("CAN_", "LIN_"))
        ]
        if count and signals and master is not None:
            time = Field("time", "s", partial(_samples, path, log, at, master))
            tables.append(MemoryTable(str(path), f"group {at + 1}", [time, *signals]))
    return tables


def _samples(path: Path, log: MDF, group: int, index: int) -> Floats:
    with _damage_reported(path, "MDF"):
        if index == log.masters_db.get(group):
            return np.asarray(log.get_master(group), float)
        # Tables that turn a flag's values into words are skipped; scaling still applies.
        signal = log.select([(None, group, index)], ignore_value2text_conversions=True, copy_master=False)[0]
    if signal.samples.dtype.kind not in "biuf" or signal.samples.ndim > 1:
        return np.full(len(signal), np.nan)
    values = signal.samples.astype(float)
    if signal.invalidation_bits is not None:
        values[np.asarray(signal.invalidation_bits, bool)] = np.nan
    return values


def _show_motion(path: Path, tables: list[Table], options: ReadOptions) -> bool:
    return bool(tables) and any(map(shows_motion, find_columns(str(path), tables, options.columns)))


def _fingerprint(path: Path, tables: list[Table]) -> frozenset[tuple[str, bytes]]:
    return frozenset(
        (column.kind.value, table.read([column.index]).numbers[column.index].round(9).tobytes())
        for table, columns in zip(tables, find_columns(str(path), tables, {}), strict=True)
        if shows_motion(columns)
        for column in columns
    )


def _names(files: Sequence[Path]) -> str:
    return " and ".join(file.name for file in files)


@contextmanager
def _damage_reported(path: Path, kind: str) -> Iterator[None]:
    """asammdf meets a damaged file with whatever exception its parser happens to run into."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{path}: the {kind} file is damaged ({error}).") from error
