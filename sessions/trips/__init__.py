"""A study's trips, and the log files that they came from."""
