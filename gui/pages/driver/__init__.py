"""The Driver page: one driver, week by week, and whether coaching helped."""
