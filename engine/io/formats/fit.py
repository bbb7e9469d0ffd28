"""Garmin FIT, through fitdecode: the record messages of an activity."""

from pathlib import Path

import fitdecode
import pandas as pd

from roadjury.engine.errors import InputError
from roadjury.engine.io.frames import FrameTable
from roadjury.engine.io.limits import MAX_DOCUMENT_BYTES, check_size
from roadjury.engine.io.table import Table
from roadjury.engine.io.table_files import damage_reported
from roadjury.engine.messages import Message


def read_fit(path: Path) -> list[Table]:
    """One table, with the profile's names and units. A file that breaks off is read as far as it goes."""
    check_size(str(path), path.stat().st_size, MAX_DOCUMENT_BYTES)
    units: dict[str, str] = {}
    records, notes = [], []
    with damage_reported(path, "FIT"), path.open("rb") as stream:
        try:
            for frame in fitdecode.FitReader(
                stream, check_crc=fitdecode.CrcCheck.READONLY, error_handling=fitdecode.ErrorHandling.IGNORE
            ):
                if frame.frame_type == fitdecode.FIT_FRAME_CRC and not frame.matched:
                    notes.append(Message("tables.bad_checksum"))
                elif frame.frame_type == fitdecode.FIT_FRAME_DATA and frame.name == "record":
                    fields = [field for field in frame.fields if _is_wanted(field)]
                    records.append({field.name: field.value for field in fields})
                    units |= {field.name: field.units or "" for field in fields}
        except fitdecode.FitError:
            if not records:
                raise
            notes.append(Message("tables.cut_off"))
        frame = pd.DataFrame(records)
    if frame.empty:
        raise InputError(Message("tables.fit_without_records"), path)
    # The enhanced speed has the wider range, and fitdecode fills it from the plain one too.
    if "enhanced_speed" in frame:
        frame = frame.drop(columns="speed", errors="ignore").rename(columns={"enhanced_speed": "speed"})
    table = FrameTable(str(path), "record", frame, units | {"speed": "m/s"})
    table.notes = tuple(notes)
    return [table]


def _is_wanted(field: fitdecode.types.FieldData) -> bool:
    if field.value is None or field.name.startswith("unknown_"):
        return False
    return isinstance(field.value, int | float) or field.name == "timestamp"
