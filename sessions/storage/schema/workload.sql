-- Ratings recorded in the program or taken from a separate file. They replace the log's own column.
CREATE TABLE workload_rating (
    trip_id INTEGER PRIMARY KEY REFERENCES trip (id) ON DELETE CASCADE,
    source TEXT NOT NULL,  -- 'recorded', or the file's name
    key TEXT NOT NULL,  -- changes with the ratings
    -- Little-endian float64 pairs: a time in the trip, and the rating from then on (NaN for none).
    steps BLOB NOT NULL
);

CREATE TABLE workload_model (
    driver TEXT UNIQUE,  -- NULL for the model pooled from all rated drivers
    key TEXT NOT NULL,  -- changes with the model
    stamps TEXT NOT NULL,  -- JSON: the state of each rated trip when it was trained
    model TEXT NOT NULL  -- JSON
);
