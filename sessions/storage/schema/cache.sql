-- Each trip's last verdict, so that a study opens without judging. fleet/verdict_rows.py defines the bytes.
CREATE TABLE verdict (
    trip_id INTEGER PRIMARY KEY REFERENCES trip (id) ON DELETE CASCADE,
    key TEXT NOT NULL,  -- of the jury and the speed limits that gave it
    revision INTEGER NOT NULL,  -- the trip's, when it was judged
    journeys BLOB NOT NULL,
    episodes BLOB NOT NULL
) STRICT;
