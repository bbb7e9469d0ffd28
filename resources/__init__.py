"""Data that ships with the program: icons, profiles and the published panel's consensus."""

from pathlib import Path

__version__ = "1.0.1"

FOLDER = Path(__file__).parent
