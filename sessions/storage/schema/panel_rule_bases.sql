CREATE TABLE frozen_rule_base (
    name TEXT PRIMARY KEY,
    document TEXT NOT NULL  -- as in a rules.json: values, profile and evidence
) STRICT;
