"""The footage attached to a study's trips."""
