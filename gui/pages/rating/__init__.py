"""What an expert sees: the introduction, the cards and the review."""
