"""The consensus map: what the panel makes of every rule, and how that depends on the way it is combined."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from roadjury.engine.fuzzy.rules import RULE_COUNT, RuleBase
from roadjury.engine.fuzzy.styles import NO_STYLE, STYLE_CUTS, STYLE_NAMES
from roadjury.engine.panel.owa import PRESETS
from roadjury.engine.panel.panel import flipped_rules
from roadjury.engine.panel.scale import TERM_COUNT
from roadjury.engine.text import counted
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.panel.quantifier_box import QuantifierCard
from roadjury.gui.pages.panel.rule_detail import RuleDetail, describe_value
from roadjury.gui.pages.panel.rule_grid import Cell, RuleGrid
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, Choice, button, card, column, label, menu_button, row
from roadjury.gui.widgets.theme import style_colour
from roadjury.sessions.export.table_files import write_table
from roadjury.sessions.panel.evidence import rules_document
from roadjury.sessions.panel.export import ratings_table, rules_table
from roadjury.sessions.panel.store import LIVE, PUBLISHED

_KINDS = {".xlsx": "Excel workbook", ".csv": "CSV"}
_PUBLISHED_ORIGIN = (
    "The eight experts of Gomes and Wolf (2023). Their single votes are not part of the program."
)


def consensus_cells(rule_base: RuleBase, marked: Collection[int] = ()) -> list[Cell]:
    shown = np.round(TERM_COUNT * rule_base.values, 6)  # So that equal values round the same way.
    return [
        Cell()
        if style == NO_STYLE
        else Cell(
            f"{shown[rule]:.1f}",
            style_colour(style),
            describe_value(rule_base, rule),
            STYLE_NAMES[style][:4].rstrip("e"),
            "≠" if rule in marked else "",
        )
        for rule, style in enumerate(rule_base.styles.tolist())
    ]


class ConsensusPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Consensus")
        self._store = workspace.panel
        self._bases: dict[str, RuleBase] = {}
        self._shown_key: str | None = None
        self.shown = Choice("Rule base on the map", (), self._show)
        self.other = Choice("Rule base to compare with", (), lambda _: self.refresh())
        for choice in (self.shown, self.other):
            choice.setMaximumWidth(250)
        self.use_button = button("Judge trips with this one", self._use, "primary")
        self.freeze_button = button("Freeze…", self._freeze)
        self.grid = RuleGrid("Consensus map")
        self.grid.rule = 0
        self.key, self.flips = label(role="caption"), label()
        self.quantifier = QuantifierCard(workspace)
        self.detail = RuleDetail(self._store)
        exports: dict[str, Callable[[], object]] = {
            "Rules on the map…": self._export_rules,
            "Ratings, with pseudonyms…": partial(self._export_ratings, False),
            "Ratings, with real names…": partial(self._export_ratings, True),
        }
        self.export_button = menu_button("Export", exports)
        for tool in (self.use_button, self.freeze_button, self.export_button):
            self.tools.addWidget(tool)
        choices = row(self.shown, label("against", "muted"), self.other, STRETCH, self.flips)
        self.body.addLayout(
            row((column((card(choices, (self.grid, 1), self.key), 1), self.quantifier), 1), self.detail)
        )
        self.grid.selected.connect(lambda _: self._show_detail())
        self.watch(workspace.panel_changed)

    def refresh(self) -> None:
        panel, own = self._store.panel(), self._store.rule_bases()
        used_key, used = self._store.in_use()
        presets = {name: replace(panel, quantifier=each).rule_base for name, each in PRESETS.items()}
        # The default preset comes first, so that the map marks the rules that the sliders flip.
        self._bases = (presets if LIVE in own else {}) | own
        unanswered = self._store.unanswered_count() if used_key == PUBLISHED else 0
        wanted = next(key for key in (self._shown_key, LIVE if unanswered else None, used_key) if key in own)
        self.shown.set_options(self._options(own), wanted)
        self.other.set_options(self._options(self._bases), self.other.value)
        base, flips = self._bases[self.shown.value], self._flips()

        waiting = (
            f". Your panel has {counted(unanswered, 'rule')} to go." if unanswered and LIVE in own else ""
        )
        self.subtitle.setText(f"Trips are judged with {used.label}{waiting}")
        self.use_button.setVisible(self.shown.value != used_key)
        self.freeze_button.setEnabled(LIVE in own)
        self.grid.set_cells(consensus_cells(base, flips))
        self.flips.setText(f"≠ {counted(len(flips), 'rule')} in another class" if flips else "Same classes")
        self.key.setText(_key(base))
        self.quantifier.setVisible(self.shown.value == LIVE)
        self.quantifier.refresh(int(panel.ratings.any(axis=1).sum()))
        self._show_detail()
        if LIVE not in own:
            text = "Nobody counts in this study's own panel yet, so the published panel stands in."
            self.notice.say(text, action=("Go to Experts", partial(self.workspace.go_to, "experts")))
        else:
            self.notice.clear()

    def _options(self, bases: dict[str, RuleBase]) -> list[tuple[str, str]]:
        names = {LIVE: "This panel, live"} | {key: f"This panel, {key}" for key in PRESETS}
        return [(names.get(key, base.name), key) for key, base in bases.items()]

    def _flips(self) -> set[int]:
        return set(flipped_rules(self._bases[self.shown.value], self._bases[self.other.value]).tolist())

    def _show(self, key: str) -> None:
        self._shown_key = key
        self.refresh()

    def _show_detail(self) -> None:
        key, rule = self.shown.value, self.grid.rule or 0
        base, other = self._bases[key], self._bases[self.other.value]
        lines = [
            (
                {k: each.origin for k, each in self._store.frozen.by_key().items()}
                | {PUBLISHED: _PUBLISHED_ORIGIN}
            ).get(key, "")
        ]
        if describe_value(other, rule) != describe_value(base, rule):
            lines.insert(0, f"{self.other.currentText()}: {describe_value(other, rule)}")
        self.detail.show_rule(rule, base, is_live=key == LIVE, aside="\n".join(filter(None, lines)))

    def _use(self) -> None:
        self.workspace.use_rule_base(self.shown.value)

    def _freeze(self) -> None:
        prompt = "Later ratings will not change a frozen rule base. Its name:"
        if name := dialogs.ask_text(
            self, "Freeze the consensus", prompt, f"Round {self._store.last_round()}"
        ):
            self._store.freeze(name)
            self.notice.say(f"“{name}” is frozen. Both lists above the map now offer it.")

    def _export_rules(self) -> None:
        self._export("rules", lambda: rules_table(rules_document(self._store, self.shown.value).rule_base))

    def _export_ratings(self, real_names: bool) -> None:
        self._export("ratings", partial(ratings_table, self._store, real_names=real_names))

    def _export(self, what: str, table: Callable[[], Any]) -> None:
        if path := dialogs.ask_save_path(
            self, f"Export the {what}", f"{self._store.study.name} {what}", _KINDS
        ):
            self.workspace.jobs.run(
                f"export {path}",
                f"Writing the {what}",
                lambda _: write_table(path, table()),
                lambda _: self.notice.say(f"The {what} are in {path}"),
            )


def _key(rule_base: RuleBase) -> str:
    counts = np.bincount(rule_base.styles[rule_base.styles != NO_STYLE], minlength=len(STYLE_NAMES))
    low, high = (f"{TERM_COUNT * cut:g}" for cut in STYLE_CUTS)
    key = (
        f"On the experts' scale of 1 to 9:  {counts[0]} calm (up to {low})  ·  "
        f"{counts[1]} moderate (up to {high})  ·  {counts[2]} aggressive"
    )
    unrated = RULE_COUNT - counts.sum()
    return f"{key}  ·  {unrated} unrated, which leave driving unscored" if unrated else key
