CREATE TABLE check_round (
    number INTEGER PRIMARY KEY,
    after_round INTEGER NOT NULL,  -- the last round of cards when the clips were drawn
    drawn_on TEXT NOT NULL
) STRICT;

CREATE TABLE clip (
    id TEXT PRIMARY KEY,
    check_round INTEGER NOT NULL REFERENCES check_round (number),
    place INTEGER NOT NULL,  -- from 0, in a random order
    is_repeated INTEGER NOT NULL CHECK (is_repeated IN (0, 1)),
    signals TEXT NOT NULL,  -- JSON: speed and accelerations at 10 Hz, the stretch to rate, and the limit
    UNIQUE (check_round, place)
) STRICT;

-- Empty in a pack.
CREATE TABLE clip_source (
    clip TEXT PRIMARY KEY REFERENCES clip (id),
    source TEXT NOT NULL  -- JSON: the trip, the time in it, and what was measured there
) STRICT;

-- Only ever appended to. The latest rating of a showing stands.
CREATE TABLE clip_rating (
    expert TEXT NOT NULL REFERENCES expert (id),
    clip TEXT NOT NULL REFERENCES clip (id),
    is_repeat INTEGER NOT NULL CHECK (is_repeat IN (0, 1)),
    made_us INTEGER NOT NULL,
    term INTEGER NOT NULL CHECK (term BETWEEN 0 AND 9),  -- 0 is "cannot judge"
    PRIMARY KEY (expert, clip, is_repeat, made_us)
) STRICT;
