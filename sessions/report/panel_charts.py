"""The 135 rules as a report's chart, in the window's grid and on the experts' scale of 1 to 9."""

from collections.abc import Sequence

from roadjury.engine.fuzzy.rules import INPUT_LABELS, RULE_LEVELS, TERM_LABELS, RuleBase
from roadjury.engine.fuzzy.styles import MODERATE, NO_STYLE, STYLE_CUTS, STYLE_NAMES
from roadjury.engine.panel.panel import rules_in_doubt
from roadjury.engine.panel.scale import TERM_COUNT
from roadjury.resources.colours import STYLE_COLOURS
from roadjury.sessions.report.blocks import INK, RULE, WIDTH_PT, Box, Chart, Label, Mark, shown

_LEFT, _TOP, _GAP, _HEIGHT = 112, 25, 3, 15
_WIDTH = (WIDTH_PT - _LEFT - 4 * _GAP) / 15
_BOTTOM = _TOP + 9 * _HEIGHT + 2 * _GAP


def consensus_chart(rule_base: RuleBase) -> Chart:
    """Each rule's value, coloured by its class. An asterisk marks a class that hangs on one expert."""
    hangs = rules_in_doubt(rule_base)
    values, styles = (TERM_COUNT * rule_base.values).round(6), rule_base.styles.tolist()
    marks = _grid(
        [shown(value, ".1f") + "*" * bool(mark) for value, mark in zip(values, hangs, strict=True)],
        [RULE if style == NO_STYLE else STYLE_COLOURS[style] for style in styles],
        [INK if style in (MODERATE, NO_STYLE) else "#ffffff" for style in styles],
    )
    ranges = [f"up to {TERM_COUNT * cut:g}" for cut in STYLE_CUTS] + ["above"]
    for style, (name, span, x) in enumerate(zip(STYLE_NAMES, ranges, (0, 75, 168), strict=True)):
        marks.append(Box(_LEFT + x, _BOTTOM + 5, 7, 7, STYLE_COLOURS[style]))
        marks.append(Label(_LEFT + x + 10, _BOTTOM + 11.5, f"{name}, {span}"))
    if hangs.any():
        marks.append(Label(WIDTH_PT, _BOTTOM + 11.5, "* the class hangs on one expert", "end"))
    return Chart("The value, from 1 to 9, and the class of each rule", _BOTTOM + 17, marks)


def _grid(texts: Sequence[str], fills: Sequence[str], inks: Sequence[str]) -> list[Mark]:
    speed_name, accel_name, braking_name, swerving_name = INPUT_LABELS
    marks: list[Mark] = [
        Label(_LEFT - 5, 8, f"{speed_name}:", "end"),
        Label(_LEFT - 5, _TOP - 5, f"{swerving_name}:", "end"),
    ]
    for rule, (speed, accel, braking, swerving) in enumerate(RULE_LEVELS.tolist()):
        x = _LEFT + (3 * speed + swerving) * _WIDTH + speed * _GAP
        y = _TOP + (3 * accel + braking) * _HEIGHT + accel * _GAP
        middle, baseline = x + _WIDTH / 2, y + _HEIGHT / 2 + 2.2
        marks.append(Box(x, y, _WIDTH - 0.7, _HEIGHT - 0.7, fills[rule]))
        marks.append(Label(middle, baseline, texts[rule], "middle", inks[rule]))
        if accel == braking == 0:
            marks.append(Label(middle, _TOP - 5, TERM_LABELS[3][swerving], "middle", size=6.2))
            marks += [Label(middle, 8, TERM_LABELS[0][speed], "middle", INK)] * (swerving == 1)
        if speed == swerving == 0:
            marks.append(
                Label(_LEFT - 5, baseline, f"{TERM_LABELS[2][braking]} {braking_name}", "end", size=7)
            )
            if braking < 2:
                marks.append(
                    Label(
                        0,
                        baseline + 4 - 6 * braking,
                        (TERM_LABELS[1][accel], accel_name)[braking],
                        colour=INK,
                    )
                )
    return marks
