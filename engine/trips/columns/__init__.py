"""Finds out what the columns of a log mean, and in which units."""
