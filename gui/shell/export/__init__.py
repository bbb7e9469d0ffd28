"""Tables and reports, from the window."""
