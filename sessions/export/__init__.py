"""Tables that leave the program, and the checks on where they may be written."""
