"""The window. Pages show and collect; the engine computes."""

from roadjury.gui.qt_guards import guard_overrides

guard_overrides()
