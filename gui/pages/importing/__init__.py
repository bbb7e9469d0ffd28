"""Checking and changing how a log is read."""
