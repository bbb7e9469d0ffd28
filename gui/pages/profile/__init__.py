"""The page on which a study's profile is chosen, edited and calibrated."""
