"""Reads the clocks of a log, and makes one rising time of them."""
