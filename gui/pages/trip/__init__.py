"""The Trip page: one trip in detail."""
