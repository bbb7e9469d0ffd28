"""Offline maps: reading OpenStreetMap extracts, matching drives to roads, and the limit that applies."""
