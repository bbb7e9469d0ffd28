-- Arrays of any size that belong to a trip, such as its measured windows.
CREATE TABLE trip_arrays (
    trip_id INTEGER NOT NULL REFERENCES trip (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,  -- random, and new with each change of the arrays
    PRIMARY KEY (trip_id, kind)
) STRICT;

-- The one table that a large study leaves on disk. storage/trip_arrays.py defines the bytes.
CREATE TABLE blob (
    key TEXT PRIMARY KEY REFERENCES trip_arrays (key) ON DELETE CASCADE,
    data BLOB NOT NULL
) STRICT;
