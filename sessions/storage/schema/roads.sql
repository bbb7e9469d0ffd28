-- A trip has a row once its positions have been looked for. Its track and its matched roads are trip arrays.
CREATE TABLE trip_place (
    trip_id INTEGER PRIMARY KEY REFERENCES trip (id) ON DELETE CASCADE,
    has_track INTEGER NOT NULL,
    map_fingerprint TEXT,  -- of the map that it was last matched to
    matched_share REAL NOT NULL,  -- of its distance
    limited_share REAL NOT NULL  -- of its distance, on roads with a mapped limit
);

-- A limit that the user has set. It is for a zone, for a trip or a stretch of it, or for a mapped road.
CREATE TABLE user_limit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    limit_kmh REAL NOT NULL,
    name TEXT NOT NULL DEFAULT '',
    corners TEXT,  -- JSON: a zone's longitudes and latitudes
    trip_id INTEGER REFERENCES trip (id) ON DELETE CASCADE,
    start_s REAL,  -- NULL for the whole trip
    end_s REAL,
    way_id INTEGER UNIQUE  -- the OpenStreetMap way whose limit is corrected
);

CREATE INDEX user_limit_by_trip ON user_limit (trip_id);
