"""The panel report: what CREDES, the reporting guide for Delphi studies, asks to be told of a panel."""

from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path

import numpy as np

from roadjury.engine.fuzzy.rules import RULE_COUNT, RULE_LEVELS, TERM_LABELS, describe_rule
from roadjury.engine.panel.agreement import WIDE_SPAN, share_near_median, vote_quantile
from roadjury.engine.panel.evidence import PanelEvidence
from roadjury.engine.panel.rules_document import RulesDocument
from roadjury.engine.panel.scale import TERM_COUNT, TERM_NAMES
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.text import counted
from roadjury.resources import __version__
from roadjury.sessions.panel.evidence import rules_document
from roadjury.sessions.panel.store import LIVE, PanelStore
from roadjury.sessions.report.blocks import Block, Column, Figures, Report, Section, Table, Text, shown
from roadjury.sessions.report.files import save_report
from roadjury.sessions.report.panel_charts import consensus_chart
from roadjury.sessions.report.panel_check import check_blocks
from roadjury.sessions.study import Study

_NOT_ENTERED = "not entered"
_RULE_KEY = (
    "Median, quartiles and “near” are of the experts' own ratings; “near” is the share within the "
    "criterion's distance of the median. For a rule that was asked again, “moved” is the change of its "
    "median in that round, and “kept” the share of experts who repeated their answer."
)


def write_panel_report(
    study: Study, path: Path, *, real_names: bool = False, progress: Progress = ignore_progress
) -> None:
    """Writes PDF or HTML, by the suffix of `path`."""
    save_report(build_panel_report(study, real_names=real_names), path, progress)


def build_panel_report(study: Study, *, real_names: bool = False) -> Report:
    """The report on the live panel. Without `real_names`, names in free text are replaced too."""
    store = study.panel
    with study.transaction():
        document = rules_document(store, LIVE)
        evidence: PanelEvidence = document.rule_base.evidence
        hide_names: Callable[[str], str] = str if real_names else store.name_hider()
        names = {e.pseudonym: e.label(real_name=real_names) for e in store.experts(with_removed=True)}
        check = (
            check_blocks(evidence.check, names)
            if evidence.check
            else [Text("No check round has been rated.")]
        )
        parts = {
            "Summary": _summary(document, evidence),
            "Method": _method(store, evidence, hide_names),
            "The experts": _experts(store, evidence, names, real_names=real_names),
            "Exclusions": _exclusions(evidence, names),
            "Rounds": _rounds(evidence),
            "The check round": check,
            "Comments": _comments(store, hide_names),
            "Frozen rule bases": _frozen(store),
            "Each rule": _rules(document, evidence),
        }
        sections = [Section(title, blocks) for title, part in parts.items() if (blocks := list(part))]
    return Report(study.name, f"Panel report, {date.today():%Y-%m-%d}, by RoadJury {__version__}", sections)


def _summary(document: RulesDocument, evidence: PanelEvidence) -> Iterator[Block]:
    left_out = f", without {len(evidence.exclusions.experts)} left out" if evidence.exclusions else ""
    yield Figures(
        [
            (str(len(evidence.pseudonyms)), f"experts{left_out}"),
            (shown(evidence.alpha.value, ".2f"), f"alpha{left_out}"),
            (f"{evidence.rounds[-1].rules_settled} of {RULE_COUNT}", "rules settled"),
            (str(evidence.agreement.wide_rules), f"rules span {WIDE_SPAN} steps or more"),
        ]
    )
    yield from (Text(each.public) for each in evidence.statements())
    yield consensus_chart(document.rule_base)
    yield Text(
        f"Rule base {document.rule_base.label}, rated under the profile {document.rule_base.rated_under}.",
        "note",
    )


def _method(store: PanelStore, evidence: PanelEvidence, hide_names: Callable[[str], str]) -> Iterator[Block]:
    *earlier, protocol = evidence.protocols
    cards, last = store.card_settings, evidence.rounds[-1]
    says_stop = last.meets_stopping_rule(protocol)
    rows = [
        ["Purpose", protocol.purpose or _NOT_ENTERED],
        ["Consensus criterion", protocol.criterion],
        ["Stopping rule", f"{protocol.stopping_rule} It is {'' if says_stop else 'not yet '}met."],
        ["When these were set", protocol.timing],
        *(["Replaced", f"{each.criterion} {each.stopping_rule} {each.timing}"] for each in earlier),
        ["Briefing", hide_names(cards.briefing) or "RoadJury's own only"],
        [
            "Road on the cards",
            f"limit {cards.road_limit_kmh:.0f} km/h" if cards.road_limit_kmh else "a town street",
        ],
        ["Form", "all cards" if cards.requires_full_form else "all cards, or the short form with proposals"],
        ["Scale", "; ".join(f"{term} {name}" for term, name in enumerate(TERM_NAMES, start=1))],
        ["Feedback", "Round 1 is blind. Later rounds show the panel's votes and comments, without names."],
    ]
    yield Table([Column("Item", 1, "text"), Column("In this study", 3.5, "text")], rows)


def _experts(
    store: PanelStore, evidence: PanelEvidence, names: dict[str, str], *, real_names: bool
) -> Iterator[Block]:
    titles = (
        "Ratings",
        "Accepted proposals",
        "Mean, 1 to 9",
        "Steps above the others",
        "Reversals",
        "Alpha without",
    )
    rows = [
        [
            names[pseudonym],
            str(each.rated),
            str(each.accepted_proposals),
            shown(each.mean_rating, ".1f"),
            shown(each.severity, "+z.1f"),
            str(each.reversals),
            shown(each.alpha_without, ".2f"),
        ]
        for pseudonym, each in zip(evidence.pseudonyms, evidence.agreement.experts, strict=True)
    ]
    yield Table([Column("Expert", 2, "text"), *map(Column, titles)], rows)
    yield Text("Background and consent, as entered", "subheading")
    everybody = [*store.members(), *store.left_out()]
    experts = [expert for expert in everybody if expert.background or expert.consent]
    entered = [[text or _NOT_ENTERED for text in (e.background, e.consent)] for e in experts]
    columns = [Column("Background", 3, "text"), Column("Consent", 2, "text")]
    if missing := len(everybody) - len(experts):
        yield Text(f"Nothing was entered for {missing} of the {counted(len(everybody), 'expert')}.")
    if experts and real_names:
        rows = [[names[expert.pseudonym], *texts] for expert, texts in zip(experts, entered, strict=True)]
        yield Table([Column("Expert", 1.5, "text"), *columns], rows)
    elif experts:
        unnamed = store.name_hider(by="the expert")
        yield Table(columns, sorted([unnamed(text) for text in texts] for texts in entered))
        yield Text("In alphabetical order, so that a background does not give a pseudonym away.", "note")


def _exclusions(evidence: PanelEvidence, names: dict[str, str]) -> Iterator[Block]:
    if not (left_out := evidence.exclusions):
        return
    yield Table(
        [Column("Left out", 1.3, "text"), Column("Ratings"), Column("Reason", 4, "text")],
        [[names[e.pseudonym], str(e.rated), e.reason or "none was recorded"] for e in left_out.experts],
    )
    yield Table(
        [Column("Figure", 2, "text"), Column("Without them"), Column("With them")],
        [
            ["Alpha, with its 95% interval", evidence.alpha.text(), left_out.alpha_with.text()],
            [
                f"Rules that span {WIDE_SPAN} steps or more",
                str(evidence.agreement.wide_rules),
                str(left_out.wide_rules_with),
            ],
            ["Rules in another class", "–", str(left_out.rules_changed)],
        ],
    )


def _rounds(evidence: PanelEvidence) -> Iterator[Block]:
    titles = (
        "Round",
        "Rules asked",
        "Experts asked",
        "Began",
        "Finished",
        "Response",
        "Ratings changed",
        "Classes changed",
        "Alpha",
        "Rules settled",
    )
    rows = [
        [
            *map(str, (each.round, each.rules, each.experts_asked, each.experts_begun, each.experts_done)),
            f"{each.experts_done / max(each.experts_asked, 1):.0%}",
            *(
                str(count) if each.round > 1 else "–"
                for count in (each.ratings_changed, each.classes_changed)
            ),
            shown(each.alpha_all_rules, ".2f"),
            str(each.rules_settled),
        ]
        for each in evidence.rounds
    ]
    yield Table(list(map(Column, titles)), rows)
    yield Text(
        "Of the experts who count. Alpha and the settled rules are of all rules, after the round.", "note"
    )


def _comments(store: PanelStore, hide_names: Callable[[str], str]) -> Iterator[Block]:
    members, held = {expert.id for expert in store.members()}, store.held_comments()
    comments = sorted({(j.rule, j.round, j.comment) for j in store.log.commented() if j.expert in members})
    rows = [
        [describe_rule(r), str(round_), hide_names(text)]
        for r, round_, text in comments
        if (r, text) not in held
    ]
    if rows:
        yield Table([Column("Rule", 2, "text"), Column("Round"), Column("Comment", 3, "text")], rows)
    if withheld := len(comments) - len(rows):
        yield Text(f"The facilitator held back {counted(withheld, 'comment')}, not shown here either.")
    if not comments:
        yield Text("The experts left no comments.")


def _frozen(store: PanelStore) -> Iterator[Block]:
    for document in store.frozen.by_key().values():
        yield Text(document.rule_base.label, "subheading")
        yield Text(" ".join([f"{document.origin}.", *(each.public for each in document.statements())]))


def _rules(document: RulesDocument, evidence: PanelEvidence) -> Iterator[Block]:
    votes, protocol = evidence.own_votes, evidence.protocols[-1]
    lower, median, upper = (vote_quantile(votes, share) for share in (0.25, 0.5, 0.75))
    near, is_settled = share_near_median(votes, protocol.within_steps), protocol.is_settled(votes)
    values = (TERM_COUNT * document.rule_base.values).round(6)
    titles = ("Ratings", "Proposals", "Value", "Median", "Quartiles", "Near", "Settled", "Moved", "Kept")
    yield Text(_RULE_KEY, "note")
    for speed, name in enumerate(TERM_LABELS[0]):
        rows = [
            [
                ", ".join(TERM_LABELS[1][level] for level in RULE_LEVELS[rule, 1:]),
                str(votes[rule].sum()),
                str(sum(evidence.rules[rule].accepted_proposals)),
                shown(values[rule], ".1f"),
                shown(median[rule], ".1f"),
                f"{lower[rule]:.1f}–{upper[rule]:.1f}" if votes[rule].any() else "–",
                shown(near[rule], ".0%"),
                "yes" if is_settled[rule] else "no",
                shown(evidence.rules[rule].median_shift, "+z.1f"),
                shown(evidence.rules[rule].kept_share, ".0%"),
            ]
            for rule in np.flatnonzero(RULE_LEVELS[:, 0] == speed)
        ]
        yield Text(f"Speed: {name}", "subheading")
        yield Table([Column("Acceleration, braking, swerving", 3, "text"), *map(Column, titles)], rows)
