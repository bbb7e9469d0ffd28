"""A study's map, its trips' roads, and the limits that the user has set."""
