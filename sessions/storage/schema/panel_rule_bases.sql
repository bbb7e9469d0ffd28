CREATE TABLE frozen_rule_base (
    name TEXT PRIMARY KEY,
    rule_values BLOB NOT NULL CHECK (length(rule_values) = 135 * 8),  -- little-endian float64, NaN if unrated
    origin TEXT NOT NULL  -- when and from what it was frozen, in words
) STRICT;
