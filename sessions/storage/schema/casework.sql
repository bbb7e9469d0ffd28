-- A review belongs to a stretch of a trip, not to an episode, so that it outlives rules, profiles and rereading.
CREATE TABLE review (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- later reviews have higher ids
    trip_id INTEGER NOT NULL REFERENCES trip (id) ON DELETE CASCADE,
    start_s REAL NOT NULL,
    end_s REAL NOT NULL,
    peak_s REAL NOT NULL,
    cause TEXT NOT NULL,
    decision TEXT NOT NULL CHECK (decision IN ('', 'confirmed', 'dismissed')),
    reason TEXT NOT NULL,
    note TEXT NOT NULL,
    coached INTEGER NOT NULL,
    reviewed_at TEXT NOT NULL  -- ISO, with the zone
) STRICT;

CREATE INDEX review_by_trip ON review (trip_id);

CREATE TABLE coaching (
    driver TEXT NOT NULL,
    day TEXT NOT NULL CHECK (day IS date(day)),
    note TEXT NOT NULL,
    PRIMARY KEY (driver, day)
) STRICT;
