"""Leaving experts out, which takes a reason."""

from PySide6.QtWidgets import QWidget

from roadjury.engine.text import counted
from roadjury.gui.pages.panel.names import namer
from roadjury.gui.widgets import dialogs
from roadjury.sessions.panel.roster import Expert
from roadjury.sessions.panel.store import PanelStore


def ask_reason(parent: QWidget, store: PanelStore, experts: list[Expert]) -> str | None:
    """Why the experts are to be left out. Empty if no rating is lost with them, and None to cancel."""
    if not store.needs_reason(experts):
        return ""
    whom = namer(store)(experts[0]) if len(experts) == 1 else counted(len(experts), "expert")
    prompt = "Reports will give your reason, and the figures with and without their ratings.\n\nReason:"
    return dialogs.ask_text(parent, f"Leave out {whom}", prompt)


def toggle_inclusion(parent: QWidget, store: PanelStore, experts: list[Expert]) -> None:
    if not experts[0].included:
        store.include(experts)
    elif (reason := ask_reason(parent, store, experts)) is not None:
        store.exclude(experts, reason)
