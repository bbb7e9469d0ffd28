"""One reader for each file format. A reader returns tables, and neither converts nor cleans."""
