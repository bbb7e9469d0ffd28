"""A study's experts, rounds and ratings, and the packs and tables in which ratings travel."""
