"""The verdicts on a study's trips and drivers."""
