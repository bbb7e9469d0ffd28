"""Converts each sensor to SI units, and removes what no vehicle can have done."""
