CREATE TABLE trip (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    path TEXT NOT NULL,
    origin TEXT NOT NULL,  -- the name that reading the file gives it
    position INTEGER NOT NULL,  -- among the trips of its file
    sha256 TEXT NOT NULL,
    stamp TEXT NOT NULL,  -- size and time of change, to notice a changed file without reading it
    options TEXT NOT NULL,  -- JSON: column mapping and DBC files
    driver TEXT NOT NULL,
    label TEXT,  -- the user's own verdict, 'normal' or 'aggressive'
    duration_s REAL NOT NULL,
    distance_km REAL NOT NULL,
    notes TEXT NOT NULL,  -- JSON list of sentences
    measured_with TEXT NOT NULL,  -- JSON: filter, window length and step
    summary TEXT,  -- JSON: the last verdict, with the key of the jury that gave it
    workload TEXT  -- JSON: the last workload summary, with the key of its model
);

CREATE INDEX trip_by_path ON trip (path);

CREATE TABLE trip_windows (
    trip_id INTEGER PRIMARY KEY REFERENCES trip (id) ON DELETE CASCADE,
    -- Little-endian float64, a row per window: start, end, the four features, speed limit, status.
    windows BLOB NOT NULL
);
