"""The rules as cards: a drive for each, and the words, figures and chart that describe it."""
