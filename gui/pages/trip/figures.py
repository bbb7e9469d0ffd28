"""The figures above a trip's plots, which describe the range in view."""

import numpy as np
from PySide6.QtWidgets import QWidget

from roadjury.engine.style.profile import Profile
from roadjury.engine.style.summary import Summary
from roadjury.engine.text import clock, plural
from roadjury.gui.plots.rank_bar import RankBar
from roadjury.gui.widgets.basics import STRETCH, Figure, row, tip
from roadjury.sessions.report.wording import (
    is_too_sparse_to_rank,
    percentile_text,
    ranked_against,
    share_text,
)


class TripFigures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.distance, self.episodes, self.speeding, self.rank = (Figure("") for _ in range(4))
        self.rank_bar = RankBar()
        figures = self.distance, self.episodes, self.speeding, STRETCH, self.rank, self.rank_bar
        self.setLayout(row(4, *figures, spacing=20))
        self.setMinimumWidth(1)

    def set_narrow(self, narrow: bool) -> None:
        for figure in (self.distance, self.rank_bar):
            figure.setVisible(not narrow)

    def show_range(self, start_s: float | None, length_s: float, distance_km: float) -> None:
        """`start_s` is None for the whole trip."""
        self.distance.value.setText(f"{distance_km:,.2f} km" if np.isfinite(distance_km) else "–")
        since = "" if start_s is None else f" from {clock(start_s)}"
        self.distance.caption.setText(f"in {clock(length_s)}{since}")

    def show_summary(self, summary: Summary, dismissed: int) -> None:
        could_be_seen = summary.episodes or summary.manoeuvres_seen_km or summary.limit_known_km
        self.episodes.value.setText(f"{summary.episodes:,}" if could_be_seen else "–")
        self.episodes.caption.setText(
            plural(summary.episodes, "episode") + f", {dismissed:,} dismissed" * bool(dismissed)
        )
        self._show_speeding(summary)

    def show_rank(self, summary: Summary, profile: Profile, scope: str) -> None:
        """`scope` says of what it is the rank, where that could be in doubt."""
        percentiles = summary.percentile_low, summary.percentile, summary.percentile_high
        is_ranked = np.isfinite(summary.percentile)
        self.rank.value.setText(summary.style_name.capitalize())
        is_sparse = is_too_sparse_to_rank(summary.driving_s, summary.ranked_s)
        why_not = "logged densely enough for a style" if is_sparse else "to judge a style"
        caption = f"percentile {percentile_text(*percentiles)}" if is_ranked else why_not
        self.rank.caption.setText(", ".join(filter(None, (caption, scope))))
        self.rank_bar.set_rank(*percentiles)
        meaning = f"The percentile ranks this driving against {ranked_against(profile)}, with a 90% interval."
        for widget in (self.rank, self.rank_bar):
            widget.setToolTip(tip(meaning))

    def _show_speeding(self, summary: Summary) -> None:
        if not summary.limit_known_s:
            value, caption = "–", "speeding was not judged"
            hint = "The speed limit is unknown here. Give a limit or a map to have speeding judged."
        else:
            known = summary.limit_known_s / summary.driving_s
            value, caption = share_text(summary.over_limit_share), "over the limit"
            caption += f", where known ({share_text(known)})" * (known < 1)
            hint = "Of the driving time with a known limit. Elsewhere, speeding was not judged."
        self.speeding.value.setText(value)
        self.speeding.caption.setText(caption)
        self.speeding.setToolTip(tip(hint))
