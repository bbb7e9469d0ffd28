"""A comparison's tables."""

from dataclasses import asdict
from itertools import product
from typing import TYPE_CHECKING, Any

from roadjury.engine.compare.comparison import Comparison
from roadjury.engine.compare.figures import STATISTICS, SUBSETS
from roadjury.engine.compare.methods import Group
from roadjury.engine.fuzzy.styles import STYLE_NAMES
from roadjury.engine.kinematics.windows import FEATURES
from roadjury.engine.style.tables import DECIMALS, named

if TYPE_CHECKING:
    import pandas as pd


def comparison_tables(comparison: Comparison) -> dict[str, "pd.DataFrame"]:
    """By name: methods, statistics, styles and notes."""
    import pandas as pd

    notes = [(str(group or "all"), note.public) for group, note in comparison.notes]
    tables = {
        "methods": pd.DataFrame(_methods(comparison)),
        "statistics": pd.DataFrame(_statistics(comparison)),
        "styles": pd.DataFrame(_styles(comparison)),
        "notes": pd.DataFrame(notes, columns=["group", "note"]),
    }
    return {name: table.round(DECIMALS) for name, table in tables.items()}


def _methods(comparison: Comparison) -> list[dict[str, Any]]:
    return [
        {
            "group": str(method.group),
            "method": method.name,
            "windows": int(method.counts.sum()),
            **{f"{name}_share": share for name, share in zip(STYLE_NAMES, method.shares, strict=True)},
            "same_style_share": method.same_style_share,
            **asdict(method.scores),
            "profile": comparison.jury.profile.name,
            "rule_base": comparison.jury.rule_base.label,
        }
        for method in comparison.methods
    ]


def _statistics(comparison: Comparison) -> list[dict[str, Any]]:
    return [
        {
            "group": str(method.group),
            "method": method.name,
            "style": SUBSETS[subset],
            "feature": FEATURES[feature],
            "windows": int(count),
            **dict(zip(STATISTICS, method.statistics[subset, feature], strict=True)),
        }
        for method in comparison.methods
        for (subset, count), feature in product(
            enumerate([*method.counts, method.counts.sum()]), range(len(FEATURES))
        )
    ]


def _styles(comparison: Comparison) -> dict[str, Any]:
    """Each window's style under every method but the filters, which have windows of their own."""
    pool = comparison.pool
    return {
        "trip": named(pool.trip, comparison.trip_names),
        "start_s": pool.start_s,
        **dict(zip(FEATURES, pool.features.T, strict=True)),
        **{
            each.name: named(each.style, STYLE_NAMES)
            for each in comparison.methods
            if each.group != Group.FILTERS
        },
    }
