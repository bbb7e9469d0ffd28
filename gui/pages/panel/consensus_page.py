"""The consensus map: what the panel makes of every rule, and how that depends on the way it is combined."""

from collections.abc import Callable, Collection
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from roadjury.engine.fuzzy.rules import RULE_COUNT, RuleBase
from roadjury.engine.fuzzy.styles import NO_STYLE, STYLE_CUTS, STYLE_NAMES
from roadjury.engine.panel.owa import PRESETS
from roadjury.engine.panel.panel import flipped_rules, rules_in_doubt
from roadjury.engine.panel.scale import TERM_COUNT
from roadjury.engine.progress import Progress
from roadjury.engine.text import counted
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.panel import exports
from roadjury.gui.pages.panel.exchange import import_rules
from roadjury.gui.pages.panel.names import PseudonymSwitch
from roadjury.gui.pages.panel.quantifier_box import QuantifierCard
from roadjury.gui.pages.panel.rule_detail import RuleDetail, describe_value
from roadjury.gui.pages.panel.rule_grid import Cell, RuleGrid
from roadjury.gui.pages.panel.study_driving import StudyDriving
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, Choice, button, card, column, label, menu_button, row
from roadjury.gui.widgets.theme import style_colour
from roadjury.sessions.panel.store import LIVE, PUBLISHED

_COUNTING = "count changed verdicts"
_OTHER_PROFILE = "style.other_profile"
_PUBLISHED_ORIGIN = (
    "The eight experts of Gomes and Wolf (2023). Their single votes are not part of the program."
)


def consensus_cells(rule_base: RuleBase, marked: Collection[int] = ()) -> list[Cell]:
    shown = np.round(TERM_COUNT * rule_base.values, 6)  # So that equal values round the same way.
    in_doubt = rules_in_doubt(rule_base)
    return [
        Cell()
        if style == NO_STYLE
        else Cell(
            f"{shown[rule]:.1f}",
            style_colour(style),
            describe_value(rule_base, rule),
            STYLE_NAMES[style][:4].rstrip("e"),
            "≠" if rule in marked else "",
            dashed=bool(in_doubt[rule]),
        )
        for rule, style in enumerate(rule_base.styles.tolist())
    ]


class ConsensusPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Consensus")
        self._store = workspace.panel
        self._bases: dict[str, RuleBase] = {}
        self._shown_key: str | None = None
        self._used_key: str | None = None
        self.shown = Choice("Rule base on the map", (), self._show)
        self.other = Choice("Rule base to compare with", (), lambda _: self.refresh())
        for choice in (self.shown, self.other):
            choice.setMaximumWidth(250)
        self.use_button = button("Judge trips with this one", self._use, "primary")
        self.freeze_button = button("Freeze…", self._freeze)
        self.grid = RuleGrid("Consensus map")
        self.grid.rule = 0
        self.key, self.flips, self.verdicts = label(role="caption", wrap=True), label(), label(role="heading")
        self._driving = StudyDriving.of(workspace)
        self.quantifier = QuantifierCard(workspace)
        self.detail = RuleDetail(self._store)
        files: dict[str, Callable[[], object]] = {
            "Panel report, with pseudonyms…": partial(exports.export_report, self, real_names=False),
            "Panel report, with real names…": partial(exports.export_report, self, real_names=True),
            "Rules on the map, for another study or a script…": lambda: exports.export_rules_document(
                self, self.shown.value
            ),
            "Rules on the map, as a table…": lambda: exports.export_rules_table(self, self.shown.value),
            "Rules on the map, for MATLAB or Octave…": lambda: exports.export_fis(self, self.shown.value),
            "Ratings, with pseudonyms…": partial(exports.export_ratings, self, real_names=False),
            "Ratings, with real names…": partial(exports.export_ratings, self, real_names=True),
        }
        self.export_button, self.import_button = (
            menu_button("Export", files),
            button("Import rules…", self._import),
        )
        tools = (self.use_button, self.freeze_button, self.import_button, self.export_button)
        for tool in (PseudonymSwitch(workspace), *tools):
            self.tools.addWidget(tool)
        differences = column(self.verdicts, self.flips, spacing=0)
        for line in (self.verdicts, self.flips):
            line.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        choices = row(self.shown, label("against", "muted"), self.other, STRETCH, differences)
        self.body.addLayout(
            row((column((card(choices, (self.grid, 1), self.key), 1), self.quantifier), 1), self.detail)
        )
        self.grid.selected.connect(lambda _: self._show_detail())
        self._driving.changed.connect(self._count_verdicts)
        self.watch(workspace.panel_changed, workspace.profile_changed)

    def refresh(self) -> None:
        panel, own = self._store.panel(), self._store.rule_bases()
        used_key, used = self._store.in_use()
        if used_key != self._used_key:
            self._used_key, self._shown_key = used_key, None
        presets = {name: panel.combined_by(each) for name, each in PRESETS.items()}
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
        self._count_verdicts()
        if notes := [note for note in self.workspace.study.jury.notes if note.code == _OTHER_PROFILE]:
            self.notice.say("\n".join(map(str, notes)), "warning", self._offer_of_profile(used_key))
        elif LIVE not in own and used_key == PUBLISHED:
            text = "Nobody counts in this study's own panel yet, so the published panel stands in."
            self.notice.say(text, action=("Go to Experts", partial(self.workspace.go_to, "experts")))
        else:
            self.notice.clear()

    def _offer_of_profile(self, key: str) -> tuple[str, Callable[[], object]] | None:
        """The action that adopts the frozen rules' profile, unless the study's panel needs its own."""
        document = self._store.frozen.by_key().get(key)
        if not (document and document.profile) or self._store.has_ratings():
            return None
        return "Use their profile", partial(self.workspace.set_profile, document.profile)

    def _count_verdicts(self) -> None:
        """Counts, in a job, the study's verdicts that differ between the two rule bases."""
        if not self.isVisible():
            self.mark_stale()
            return
        self.workspace.jobs.cancel(_COUNTING)
        self.verdicts.setVisible((driving := self._driving.get()) is not None)
        if driving is None:
            return
        shown, other = self._bases[self.shown.value], self._bases[self.other.value]

        def count(progress: Progress) -> str:
            changed = int((driving.verdicts(shown, progress) != driving.verdicts(other, progress)).sum())
            return f"{changed:,} of {counted(len(driving), 'verdict')} change ({changed / len(driving):.1%})"

        self.workspace.jobs.run(_COUNTING, "", count, self.verdicts.setText)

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
        lines = [_doubt(base, rule)]
        if describe_value(other, rule) != describe_value(base, rule):
            lines.append(f"{self.other.currentText()}: {describe_value(other, rule)}")
        record = _PUBLISHED_ORIGIN if key == PUBLISHED else ""
        if document := self._store.frozen.by_key().get(key):
            record = "\n\n".join([f"{document.origin}.", *map(str, document.statements())])
        self.detail.show_rule(
            rule, base, is_live=key == LIVE, aside="\n".join(filter(None, lines)), record=record
        )

    def _use(self) -> None:
        self.workspace.use_rule_base(self.shown.value)

    def _freeze(self) -> None:
        prompt = (
            "A frozen rule base keeps its values, votes, exclusions, profile and check results.\n\nIts name:"
        )
        if name := dialogs.ask_text(
            self, "Freeze the consensus", prompt, f"Round {self._store.last_round()}"
        ):
            self._store.freeze(name)
            self.notice.say(f"“{name}” is frozen. Both lists above the map now offer it.")

    def _import(self) -> None:
        if path := dialogs.ask_file(self, "Import a rule base", "RoadJury rules (*.json);;All files (*)"):
            import_rules(self.workspace, path)


def _doubt(rule_base: RuleBase, rule: int) -> str:
    if rule_base.low is None or rule_base.high is None or not rule_base.low[rule] < rule_base.high[rule]:
        return ""
    low, high = TERM_COUNT * rule_base.low[rule], TERM_COUNT * rule_base.high[rule]
    return f"Without any one expert: {low:.1f} to {high:.1f}"


def _key(rule_base: RuleBase) -> str:
    counts = np.bincount(rule_base.styles[rule_base.styles != NO_STYLE], minlength=len(STYLE_NAMES))
    low, high = (f"{TERM_COUNT * cut:g}" for cut in STYLE_CUTS)
    key = (
        f"From 1 to 9:  {counts[0]} calm (up to {low})  ·  "
        f"{counts[1]} moderate (up to {high})  ·  {counts[2]} aggressive"
    )
    if in_doubt := int(rules_in_doubt(rule_base).sum()):
        key += f"  ·  dashed: {in_doubt} hang on one expert"
    unrated = RULE_COUNT - counts.sum()
    return f"{key}  ·  {unrated} unrated, which leave driving unscored" if unrated else key
