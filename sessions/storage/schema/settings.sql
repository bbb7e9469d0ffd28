CREATE TABLE setting (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
);
