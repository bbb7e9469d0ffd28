"""Changing a study's profile, from any page."""

from PySide6.QtWidgets import QWidget

from roadjury.engine.style.profile import BUILT_IN_PROFILES, Profile, load_profile
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.sessions.study import Study

_OWN = "own_profile"
_CONSEQUENCES = (
    "The experts' cards show what “fast” or “strong braking” means under the present profile.\n\n"
    "After a change, ratings stay as they are, but the same words stand for other values: verdicts may no "
    "longer be what the experts meant.\n\n"
    "Packs and sheets that are still out can be merged only under the present profile, so import them first."
)


def profile_choices(study: Study) -> list[Profile]:
    """The built-in profiles, then the last one of the study's own, so that trying another never loses it."""
    built_in = _built_in()
    if (profile := study.profile) not in built_in:
        return [*built_in, profile]
    return [*built_in, Profile.from_json(own)] if (own := study.setting(_OWN)) else built_in


def choose_profile(parent: QWidget, workspace: Workspace, profile: Profile) -> bool:
    """Asks first if there are experts, whose cards may be out. False if the user declines."""
    if profile != workspace.jury.profile:
        if not may_change_profile(parent, workspace):
            return False
        store_profile(workspace, profile)
    return True


def may_change_profile(parent: QWidget, workspace: Workspace) -> bool:
    return not workspace.panel.experts() or dialogs.confirm(
        parent, "Change the profile?", _CONSEQUENCES, "Change profile"
    )


def store_profile(workspace: Workspace, profile: Profile) -> None:
    if profile in (built_in := _built_in()) and (before := workspace.study.profile) not in built_in:
        workspace.study.set_setting(_OWN, before.to_json())
    workspace.set_profile(profile)


def _built_in() -> list[Profile]:
    return [load_profile(name) for name in BUILT_IN_PROFILES]
