"""Video files: their lengths and times, and where they lie on a trip's clock. Nothing here decodes."""
