"""The window. Pages show and collect; the engine computes."""

from roadjury.gui.overrides import guard_overrides

guard_overrides()
