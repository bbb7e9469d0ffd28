"""Named arrays that belong to a trip. A large study keeps them on disk alone.

The bytes are zlib-compressed. They hold a JSON list with each array's name, type and shape, a newline, and
then each array's values in C order with all first bytes first, then all second bytes, and so on.
"""

import json
import uuid
import zlib
from collections.abc import Mapping
from math import prod

import numpy as np

from roadjury.sessions.storage.database import Database

Arrays = dict[str, np.ndarray]
_MOST_BYTES = 2**31


def pack_arrays(arrays: Mapping[str, np.ndarray]) -> bytes:
    header = json.dumps([[name, each.dtype.str, each.shape] for name, each in arrays.items()])
    planes = (
        np.frombuffer(each.tobytes(), np.uint8).reshape(-1, each.itemsize).T for each in arrays.values()
    )
    return zlib.compress(b"".join([header.encode(), b"\n", *(each.tobytes() for each in planes)]), level=1)


def unpack_arrays(data: bytes) -> Arrays:
    header, _, body = zlib.decompressobj().decompress(data, _MOST_BYTES).partition(b"\n")
    arrays, offset = {}, 0
    for name, kind, shape in json.loads(header):
        dtype = np.dtype(kind)
        planes = np.frombuffer(body, np.uint8, prod(shape) * dtype.itemsize, offset).reshape(
            dtype.itemsize, -1
        )
        arrays[name] = np.ascontiguousarray(planes.T).view(dtype).reshape(shape)
        offset += planes.size
    return arrays


def put_arrays(database: Database, trip_id: int, kind: str, arrays: Mapping[str, np.ndarray]) -> None:
    """Stores the arrays in place of the trip's earlier ones of that kind. They go when the trip does."""
    key, data = uuid.uuid4().hex, pack_arrays(arrays)
    with database.transaction() as changes:
        changes.execute("DELETE FROM trip_arrays WHERE trip_id = ? AND kind = ?", (trip_id, kind))
        changes.execute("INSERT INTO trip_arrays VALUES (?, ?, ?)", (trip_id, kind, key))
        changes.execute("INSERT INTO blob VALUES (?, ?)", (key, data))


def get_arrays(database: Database, trip_id: int, kind: str) -> Arrays | None:
    """The trip's arrays of that kind, or None if it has none or they were lost with a failed disk."""
    rows = database.query("SELECT key FROM trip_arrays WHERE trip_id = ? AND kind = ?", (trip_id, kind))
    data = database.blob(rows[0][0]) if rows else None
    try:
        return unpack_arrays(data) if data else None
    except (zlib.error, ValueError, TypeError):
        return None
