-- What a model made of a trip. It can be computed again, so it is written under Topic.CACHE.
CREATE TABLE workload_summary (
    trip_id INTEGER PRIMARY KEY REFERENCES trip (id) ON DELETE CASCADE,
    -- The row counts while the model, and the trip's contents and column mapping, are still these.
    model_key TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    options TEXT NOT NULL,
    unreadable_path TEXT,  -- where the log could not be read; once relinked, it is tried again
    high_share REAL,  -- of the trusted seconds; NULL where those are too few
    trusted_share REAL
);
