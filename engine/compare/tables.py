"""A comparison as the columns of its tables."""

from dataclasses import asdict
from itertools import product
from typing import Any

import numpy as np

from roadjury.engine.compare.comparison import Comparison
from roadjury.engine.compare.figures import STATISTICS, SUBSETS
from roadjury.engine.compare.methods import Group
from roadjury.engine.fuzzy.styles import STYLE_NAMES, style_names
from roadjury.engine.kinematics.windows import FEATURES

_DECIMALS = 6


def comparison_tables(comparison: Comparison) -> dict[str, dict[str, Any]]:
    """By name: methods, statistics, styles and notes."""
    return {
        "methods": _methods(comparison),
        "statistics": _statistics(comparison),
        "styles": _styles(comparison),
        "notes": {
            "group": [str(group or "all") for group, _ in comparison.notes],
            "note": [text for _, text in comparison.notes],
        },
    }


def _methods(comparison: Comparison) -> dict[str, Any]:
    rows = [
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
    return _columns(rows)


def _statistics(comparison: Comparison) -> dict[str, Any]:
    rows = [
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
    return _columns(rows)


def _styles(comparison: Comparison) -> dict[str, Any]:
    """Each window's style under every method but the filters, which have windows of their own."""
    pool = comparison.pool
    return {
        "trip": [comparison.trip_names[trip] for trip in pool.trip.tolist()],
        "start_s": pool.start_s.round(_DECIMALS),
        **dict(zip(FEATURES, pool.features.round(_DECIMALS).T, strict=True)),
        **{each.name: style_names(each.style) for each in comparison.methods if each.group != Group.FILTERS},
    }


def _columns(rows: list[dict[str, Any]]) -> dict[str, Any]:
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return {
        name: np.round(cells, _DECIMALS) if isinstance(cells[0], float) else cells
        for name, cells in columns.items()
    }
