"""Data that ships with the program: icons, profiles and the published panel's consensus."""

from pathlib import Path

__version__ = "2.0.0"

FOLDER = Path(__file__).parent
