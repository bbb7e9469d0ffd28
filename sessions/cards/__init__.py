"""The cards as files: a PDF of them, and a log of each one's drive."""
