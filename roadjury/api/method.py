"""Settles how trips are measured and judged, from a study and the options that override it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from roadjury.api.reading import as_paths
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.kinematics.motion import Filter
from roadjury.engine.messages import Message
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.rules_document import RulesDocument, load_rules
from roadjury.engine.pipeline import MeasureSettings
from roadjury.engine.style.profile import DEFAULT_PROFILE, Profile, load_profile
from roadjury.engine.style.verdicts import Jury
from roadjury.sessions.study import Study
from roadjury.sessions.study_file import AnyPath

RANGES = {"speed_limit_kmh": (5, 400), "window_s": (1, 600), "step_s": (0.1, 600)}


@dataclass(frozen=True)
class Method:
    jury: Jury
    settings: MeasureSettings
    panel: Panel | None
    """The single experts' ratings behind the rules, where they are known."""
    study: Study | None = None


def choose_method(
    *,
    profile: AnyPath | Profile | None = None,
    study: AnyPath | Study | None = None,
    ratings: AnyPath | Iterable[AnyPath] = (),
    rules: AnyPath | RulesDocument | None = None,
    speed_limit_kmh: float | None = None,
    filter: str | None = None,
    window_s: float | None = None,
    step_s: float | None = None,
) -> Method:
    """The study's method, or the default one, with every option that is given in the place of its own."""
    for name, value in (("speed_limit_kmh", speed_limit_kmh), ("window_s", window_s), ("step_s", step_s)):
        if value is not None and not RANGES[name][0] <= value <= RANGES[name][1]:
            raise InputError(Message("api.out_of_range", name=name, value=value, range=RANGES[name]))
    if filter is not None and filter not in list(Filter):
        raise InputError(Message("api.unknown_filter", name=filter, known=list(Filter)))
    method = _base_method(study, as_paths(ratings))
    if rules is not None:
        if as_paths(ratings):
            raise InputError(Message("api.two_rule_bases"))
        document = rules if isinstance(rules, RulesDocument) else load_rules(Path(rules))
        jury = _with_given(method.jury, rule_base=document.rule_base, profile=document.profile)
        method = replace(method, jury=jury, panel=None)
    if profile is not None and not isinstance(profile, Profile):
        profile = load_profile(str(profile))
    jury = _with_given(method.jury, profile=profile, speed_limit_kmh=speed_limit_kmh)
    settings = _with_given(method.settings, filter=filter, window_s=window_s, step_s=step_s or window_s)
    return Method(jury, settings, method.panel, method.study)


def _base_method(study: AnyPath | Study | None, ratings: list[Any]) -> Method:
    if study and ratings:
        raise InputError(Message("api.two_rule_bases"))
    if study:
        opened = study if isinstance(study, Study) else Study.read(study)
        own = opened.panel.panel() if opened.panel.has_ratings() else None
        return Method(opened.jury, opened.measure_settings, own, opened)
    panel = None
    if ratings:
        from roadjury.sessions.panel.rating_import import read_panel

        panel = read_panel(ratings)
    jury = Jury(load_profile(DEFAULT_PROFILE), panel.rule_base if panel else published_rule_base())
    return Method(jury, MeasureSettings(), panel)


def _with_given(record: Any, **fields: object) -> Any:
    return replace(record, **{name: value for name, value in fields.items() if value is not None})
