-- A trip's footage. The study holds only the names of the files.
CREATE TABLE video (
    trip_id INTEGER PRIMARY KEY REFERENCES trip (id) ON DELETE CASCADE,
    offset_s REAL NOT NULL,  -- the time in the trip at which the footage starts
    source TEXT NOT NULL  -- of the offset: a value of OffsetSource
) STRICT;

CREATE TABLE video_clip (
    trip_id INTEGER NOT NULL REFERENCES video (trip_id) ON DELETE CASCADE,
    start_s REAL NOT NULL,  -- from the start of the footage
    duration_s REAL NOT NULL,
    path BLOB NOT NULL,  -- as the system encodes it
    size INTEGER NOT NULL  -- bytes
) STRICT;

CREATE INDEX video_clip_by_trip ON video_clip (trip_id, start_s);
