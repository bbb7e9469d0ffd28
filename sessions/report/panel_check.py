"""The panel report's section on the check round."""

from collections.abc import Iterator, Mapping

from roadjury.engine.fuzzy.rules import describe_rule
from roadjury.engine.panel.check.result import CheckResult, QuantifierChoice
from roadjury.sessions.report.blocks import Block, Column, Table, Text, shown

_DISPUTED_CLIPS = 10
_METHOD = (
    "Experts rated short clips of the study's trips on the nine terms, without seeing a verdict, driver, "
    "place or rule. The clips are spread over the verdicts, so they hold more harsh driving than the trips "
    "do. Intervals are 95% bootstrap intervals over the clips, for this panel."
)


def check_blocks(check: CheckResult, names: Mapping[str, str]) -> Iterator[Block]:
    """`names` says how each pseudonym is shown."""
    yield Text(" ".join(each.public for each in check.statements()))
    sides = {
        "The rules with an expert": check.rules_with_experts,
        "An expert with another": check.experts_with_each_other,
    }
    yield Table(
        [Column("Agreement of", 2, "text"), Column("Ordinal alpha"), Column("Same class")],
        [[name, side.alpha.text(), side.same_class.text(".0%")] for name, side in sides.items()],
    )
    yield Text(
        f"The rules lie {check.lean_steps.text('+z.1f')} steps from an expert's rating. {_METHOD}", "note"
    )
    yield Text("Each expert", "subheading")
    titles = ("Clips rated", "Steps between repeats", "Steps from own cards", "Steps above the others")
    yield Table(
        [Column("Expert", 1.5, "text"), *map(Column, titles), Column("Findings", 3, "text")],
        [
            [
                names[each.pseudonym],
                str(each.clips_rated),
                shown(each.repeat_gap_steps, ".1f"),
                shown(each.cards_gap_steps, ".1f"),
                shown(each.severity_steps, "+z.1f"),
                "; ".join(finding.public for finding in each.findings) or "none",
            ]
            for each in check.experts
        ],
    )
    if check.quantifiers:
        yield from _quantifiers(check.quantifiers)
    yield Text("The clips on which rules and experts differ most", "subheading")
    yield Table(
        [Column("Clip"), Column("Rule most at odds", 4, "text"), Column("Rules"), Column("Experts' median")],
        [
            [
                str(clip.clip + 1),
                describe_rule(clip.rule),
                f"{clip.rules_value:.1f}",
                f"{clip.experts_median:.1f}",
            ]
            for clip in check.clips[:_DISPUTED_CLIPS]
        ],
    )


def _quantifiers(choice: QuantifierChoice) -> Iterator[Block]:
    yield Text("Ways of combining opinions", "subheading")
    yield Text(choice.statement().public)
    yield Table(
        [Column("Way", 2, "text"), Column("Mean error, steps"), Column("Chosen when a clip is left out")],
        [
            [each.quantifier.name, f"{each.error_steps:.2f}", f"{each.chosen_share:.0%}"]
            for each in choice.scores
        ],
    )
