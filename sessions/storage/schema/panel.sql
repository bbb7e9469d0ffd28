-- Expert packs hold these tables too. A rule's number follows from its terms' places on their scales:
-- ((velocity * 3 + acceleration) * 3 + deceleration) * 3 + lateral_jerk.

CREATE TABLE expert (
    id TEXT PRIMARY KEY,
    number INTEGER NOT NULL UNIQUE,  -- of the pseudonym
    name TEXT NOT NULL,
    included INTEGER NOT NULL DEFAULT 1,
    removed INTEGER NOT NULL DEFAULT 0,
    invited_round INTEGER NOT NULL DEFAULT 1,
    is_simulated INTEGER NOT NULL DEFAULT 0,
    -- The facilitator's notes, which packs leave empty.
    exclusion_reason TEXT NOT NULL DEFAULT '',
    background TEXT NOT NULL DEFAULT '',
    consent TEXT NOT NULL DEFAULT ''
) STRICT;

-- Only ever appended to.
CREATE TABLE judgement (
    serial INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,  -- a hash of the columns below
    expert TEXT NOT NULL REFERENCES expert (id),
    round INTEGER NOT NULL CHECK (round BETWEEN 1 AND 99),
    rule INTEGER NOT NULL CHECK (rule BETWEEN 0 AND 134),
    kind INTEGER NOT NULL CHECK (kind BETWEEN 0 AND 3),  -- open, rated, accepted proposal, cannot judge
    term INTEGER NOT NULL CHECK (term BETWEEN 0 AND 9 AND (term > 0) = (kind IN (1, 2))),
    comment TEXT NOT NULL,
    made_us INTEGER NOT NULL,  -- since 1970, UTC; always later than the judgements that it replaces
    replaces TEXT NOT NULL  -- ids, with spaces between
) STRICT;

CREATE INDEX judgement_by_sheet ON judgement (expert, round, rule);

-- The rules of each further round, with what the panel had said when it opened.
CREATE TABLE round_rule (
    round INTEGER NOT NULL CHECK (round BETWEEN 2 AND 99),
    rule INTEGER NOT NULL CHECK (rule BETWEEN 0 AND 134),
    votes TEXT NOT NULL,  -- JSON: nine counts
    comments TEXT NOT NULL,  -- JSON: texts, without names
    PRIMARY KEY (round, rule)
) STRICT;

-- Comments that the facilitator keeps from the other experts. Empty in a pack.
CREATE TABLE held_comment (
    rule INTEGER NOT NULL,
    comment TEXT NOT NULL,
    PRIMARY KEY (rule, comment)
) STRICT;

-- Where an expert is among the cards.
CREATE TABLE sitting (
    expert TEXT NOT NULL REFERENCES expert (id),
    round INTEGER NOT NULL,
    is_short INTEGER NOT NULL,
    deck BLOB NOT NULL,  -- a byte per rule, in the order of the cards
    position INTEGER NOT NULL CHECK (position BETWEEN 0 AND length(deck)),
    PRIMARY KEY (expert, round)
) STRICT;
