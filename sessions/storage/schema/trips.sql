CREATE TABLE trip (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    path TEXT NOT NULL,  -- bytes where the system's name is not UTF-8
    origin TEXT NOT NULL,  -- the name that reading the file gives it
    position INTEGER NOT NULL,  -- among the trips of its file
    sha256 TEXT NOT NULL,
    stamp TEXT NOT NULL,  -- size and time of change, to notice a changed file without reading it
    options TEXT NOT NULL,  -- JSON: column mapping and DBC files
    driver TEXT NOT NULL,  -- the trip's own name, where no driver is known
    label TEXT,  -- the user's own verdict, 'normal' or 'aggressive'
    duration_s REAL NOT NULL,
    distance_km REAL NOT NULL,
    measured_with TEXT NOT NULL,  -- JSON: filter, window length and step
    is_superseded INTEGER NOT NULL DEFAULT 0,  -- its file now holds another drive
    vehicle TEXT,
    start_time TEXT,  -- ISO, with the zone where one is known
    start_source TEXT,  -- a value of StartSource
    logged_starts TEXT NOT NULL DEFAULT '',  -- what the log says: nothing, one time, or day first and month first
    day_first INTEGER,  -- the order of day and month, where the log's dates prove it or the user gave it
    layout TEXT NOT NULL DEFAULT '',  -- equal for logs with the same columns, which write dates alike
    measure_version INTEGER NOT NULL DEFAULT 1,  -- of the code that measured it
    revision INTEGER NOT NULL DEFAULT 0  -- rises when its measurements or reviews change
);

CREATE INDEX trip_by_path ON trip (path);
CREATE INDEX trip_by_contents ON trip (sha256);

-- Files that were refused, or not reached before reading was stopped.
CREATE TABLE file_not_loaded (
    path TEXT PRIMARY KEY,
    cause TEXT NOT NULL  -- JSON: a message
);

CREATE TABLE trip_tag (
    trip_id INTEGER NOT NULL REFERENCES trip (id) ON DELETE CASCADE,
    tag TEXT NOT NULL,
    PRIMARY KEY (trip_id, tag)
) STRICT, WITHOUT ROWID;
