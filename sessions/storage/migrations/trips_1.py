"""The trips' tables, from format 1 to format 2."""

import json
import uuid
from sqlite3 import Connection

import numpy as np

from roadjury.engine.messages import Message, verbatim
from roadjury.sessions.storage.trip_arrays import pack_arrays
from roadjury.sessions.trips.notes import NOTES, notes_to_array

_REPLACED = " (replaced)"
_LEFT_OUT = "Left out "
_STOPPED = "Reading was stopped before this file was added."


def migrate(file: Connection) -> None:
    _convert_trips(file)
    _convert_windows(file)
    _convert_files_not_loaded(file)


def _convert_trips(file: Connection) -> None:
    file.execute("ALTER TABLE trip ADD COLUMN is_superseded")
    for trip_id, path in file.execute("SELECT id, path FROM trip").fetchall():
        row = path.removesuffix(_REPLACED), path.endswith(_REPLACED), trip_id
        file.execute("UPDATE trip SET path = ?, is_superseded = ? WHERE id = ?", row)


def _note(text: str) -> Message:
    """The note on a refused member of an archive held its path and its first line, so it becomes private."""
    is_refusal = text.startswith(_LEFT_OUT) and ("/" in text or "\\" in text)
    return Message("trips.left_out", cause=text.removeprefix(_LEFT_OUT)) if is_refusal else verbatim(text)


def _convert_windows(file: Connection) -> None:
    file.execute("CREATE TABLE trip_arrays (trip_id, kind, key)")
    file.execute("CREATE TABLE blob (key, data)")
    for trip_id, windows, notes in file.execute(
        "SELECT id, windows, notes FROM trip_windows JOIN trip ON id = trip_id"
    ):
        table, key = np.frombuffer(windows, "<f8").reshape(-1, 8), uuid.uuid4().hex
        arrays = {
            "start_s": table[:, 0],
            "end_s": table[:, 1],
            "features": table[:, 2:6],
            "speed_limit_kmh": table[:, 6],
            "status": table[:, 7].astype(np.int8),
            NOTES: notes_to_array(map(_note, json.loads(notes))),
        }
        file.execute("INSERT INTO trip_arrays VALUES (?, 'measured', ?)", (trip_id, key))
        file.execute("INSERT INTO blob VALUES (?, ?)", (key, pack_arrays(arrays)))


def _convert_files_not_loaded(file: Connection) -> None:
    file.execute("CREATE TABLE file_not_loaded (path, cause)")
    for (stored,) in file.execute("DELETE FROM setting WHERE key = 'not_loaded' RETURNING value").fetchall():
        for path, text in json.loads(stored).items():
            cause = Message("trips.not_reached") if text == _STOPPED else Message("trips.refused", cause=text)
            file.execute("INSERT INTO file_not_loaded VALUES (?, ?)", (path, json.dumps(cause.to_json())))
