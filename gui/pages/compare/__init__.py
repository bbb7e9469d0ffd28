"""The page for the style paper's comparison."""
