"""The Fleet page: many trips at once."""
