"""Changing a study's profile, from any page."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from roadjury.engine.style.profile import BUILT_IN_PROFILES, Profile, load_profile
from roadjury.engine.style.thresholds import Thresholds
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
    """The built-in profiles, then the last one of the study's own, so that trying another never loses it.

    All have the study's thresholds.
    """
    profile = study.profile
    own = (
        [profile]
        if not _is_built_in(profile)
        else [Profile.from_json(text) for text in [study.setting(_OWN)] if text]
    )
    return [
        replace(each, thresholds=profile.thresholds) for each in (*map(load_profile, BUILT_IN_PROFILES), *own)
    ]


def choose_profile(parent: QWidget, workspace: Workspace, profile: Profile) -> bool:
    """Asks first if the words of experts, whose cards may be out, change. False if the user declines."""
    present = workspace.jury.profile
    if profile.label != present.label and not may_change_profile(parent, workspace):
        return False
    if profile != present:
        store_profile(workspace, profile)
    return True


def may_change_profile(parent: QWidget, workspace: Workspace) -> bool:
    return not workspace.panel.experts() or dialogs.confirm(
        parent, "Change the profile?", _CONSEQUENCES, "Change profile"
    )


def store_profile(workspace: Workspace, profile: Profile) -> None:
    if _is_built_in(profile) and not _is_built_in(before := workspace.study.profile):
        workspace.study.set_setting(_OWN, before.to_json())
    workspace.set_profile(profile)


def _is_built_in(profile: Profile) -> bool:
    return replace(profile, thresholds=Thresholds()) in map(load_profile, BUILT_IN_PROFILES)
