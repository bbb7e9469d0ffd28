"""Reads tables of ratings: a row per rule, and a rating column or a column per expert."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import INPUT_TERMS, INPUTS, RULE_INDEX, describe_rule
from roadjury.engine.io.limits import MIB, check_count, check_size
from roadjury.engine.io.table import Row, Table, name_key
from roadjury.engine.io.table_files import open_tables, reading
from roadjury.engine.panel.scale import TERM_COUNT, TERM_NAMES
from roadjury.sessions.panel.judgements import MAX_COMMENT_LENGTH, MAX_ROUNDS, Answer, Kind
from roadjury.sessions.panel.store import MAX_EXPERTS, MAX_NAME_LENGTH, tidy_name

MAX_BYTES = 64 * MIB
ORIGIN_COLUMNS = ("study_id", "study", "profile")

_INPUT_NAMES = (
    ("velocity", "speed"),
    ("acceleration", "accel"),
    ("deceleration", "decel", "braking"),
    ("lateral jerk", "jerk", "swerving"),
)
_RATING_NAMES = ("driving style", "your rating", "rating", "style", "term", "answer")
_COMMENT_NAMES = ("comment", "comments", "note", "notes")
_NOT_AN_EXPERT = re.compile(
    r"|column\d+|unnamed\d+|no|nr|id|index|row|rule(no|id|number)?|card"
    r"|n|count|mean|median|average|min|max|range|sd|std|consensus|description|notes?|comments?"
)
_SYNONYMS = {"light": "small", "low": "small", "strong": "large", "high": "large"}
_INPUT_KEYS = [{name_key(term): term for term in terms} for terms in INPUT_TERMS]
_ANSWERS = {"": Answer(), "na": Answer(), "nan": Answer(), "cannotjudge": Answer(Kind.CANNOT_JUDGE)} | {
    key: Answer(Kind.RATED, term)
    for term, name in enumerate(TERM_NAMES, start=1)
    for key in (name_key(name), name_key(f"{term} {name}"))
}


@dataclass
class Submission:
    """One expert's answers in one round, as a table gives them."""

    source: str
    name: str
    """Empty where the table names nobody."""
    expert_id: str
    round: int | None
    origin: tuple[str, ...] | None
    """The `ORIGIN_COLUMNS` of a sheet that a study handed out."""
    answers: dict[int, Answer] = field(default_factory=dict)


def read_rating_file(path: Path) -> list[Submission]:
    """Refuses the whole file if any row has a problem, and lists them all."""
    with reading(path):
        check_size(str(path), path.stat().st_size, MAX_BYTES)
        tables = open_tables(path)
        usable = [table for table in tables if not _why_not_ratings(table)]
        if not usable:
            raise InputError(f"{tables[0].source}: {_why_not_ratings(tables[0])}")
        readers = [_Reader(table, table.title if len(usable) > 1 else "") for table in usable]
    if problems := [problem for reader in readers for problem in reader.problems]:
        raise InputError("\n".join(problems))
    submissions = [each for reader in readers for each in reader.submissions.values() if each.answers]
    if not submissions:
        raise InputError(f"{path}: it holds no ratings.")
    check_count(str(path), len({each.name for each in submissions}), MAX_EXPERTS, "experts")
    return submissions


def is_rating_table(path: Path) -> bool:
    """Tells a rating table from a trip log by its header and first rows."""
    try:
        with reading(path):
            tables = open_tables(path) if path.stat().st_size <= MAX_BYTES else []
    except InputError:
        return False
    return any(
        _input_term(row.cells[table.find(*_INPUT_NAMES[0]) or 0], 0)
        for table in tables
        if not _why_not_ratings(table)
        for row in islice(table.iter_rows(), 20)
    )


def _why_not_ratings(table: Table) -> str | None:
    if missing := [
        name for name, also in zip(INPUTS, _INPUT_NAMES, strict=True) if table.find(*also) is None
    ]:
        return f"it has no column called {' or '.join(missing)}. A rating table needs {', '.join(INPUTS)}."
    if table.find("value") is not None and table.find("style") is not None:
        return "it holds a panel's consensus (value and style), not an expert's ratings."
    return None


def _input_term(cell: str, which: int) -> str | None:
    """A sheet's cells explain the term after a colon."""
    key = name_key(cell.partition(":")[0])
    return _INPUT_KEYS[which].get(_SYNONYMS.get(key, key))


def _answer(cell: str) -> Answer | None:
    if (number := _whole_number(cell)) is not None:
        return Answer(Kind.RATED, number) if 1 <= number <= TERM_COUNT else None
    return _ANSWERS.get(name_key(cell))


def _whole_number(cell: str) -> int | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() else None


class _Reader:
    def __init__(self, table: Table, sheet_name: str) -> None:
        self._table, self._sheet_name = table, sheet_name
        self.problems: list[str] = []
        self.submissions: dict[tuple[object, ...], Submission] = {}
        self._first_rows: dict[tuple[object, ...], dict[int, int]] = defaultdict(dict)
        self._inputs = [table.find(*names) or 0 for names in _INPUT_NAMES]
        self._extras = {name: table.find(name) for name in ("expert_id", "round", "kind", *ORIGIN_COLUMNS)}
        self._extras |= {
            "expert": table.find("expert", "rater", "name"),
            "comment": table.find(*_COMMENT_NAMES),
        }
        self._ratings = self._rating_columns()
        for row in table.rows:
            self._read(row)

    def _rating_columns(self) -> list[int]:
        table = self._table
        keys = [name_key(name) for name in table.names]
        if (named := table.find(*_RATING_NAMES)) is not None:
            columns = [named]
        else:
            taken = {*self._inputs, *self._extras.values()}
            columns = [
                at
                for at, key in enumerate(keys)
                if at not in taken
                and not _NOT_AN_EXPERT.fullmatch(key)
                and any(row.cells[at] for row in table.rows)
            ]
        if not columns:
            raise InputError(f"{table.source}: no column holds ratings. Call it driving_style or rating.")
        for at in (*self._inputs, *columns):
            if keys.count(keys[at]) > 1:
                raise InputError(f'{table.source}: two columns are called "{table.names[at]}". Rename one.')
        for at in columns if len(columns) > 1 else ():
            if not any(_answer(row.cells[at]) for row in table.rows if row.cells[at]):
                raise InputError(
                    f'{table.source}: column "{table.names[at]}" holds no ratings from 1 to 9. If it is not '
                    'an expert\'s, remove it or call it "notes".'
                )
        return columns

    def _read(self, row: Row) -> None:
        if self._is_footer(row):
            return
        rule, round_ = self._rule(row), self._round(row)
        is_wide = len(self._ratings) > 1
        # In a table of many experts, a row's comment has no single author.
        comment = "" if is_wide else self._text(row, "comment", MAX_COMMENT_LENGTH)
        for at in self._ratings:
            if (answer := _answer(row.cells[at])) is None:
                cause = f'"{row.cells[at]}" is not a rating. Use 1 to 9, or a term such as "{TERM_NAMES[1]}".'
                self._complain(row, at, cause)
            elif rule is not None and (answer.kind or comment):
                if answer.term and name_key(self._text(row, "kind")) == name_key(Kind.ACCEPTED_PROPOSAL.name):
                    answer = answer._replace(kind=Kind.ACCEPTED_PROPOSAL)
                name = self._table.names[at] if is_wide else self._expert_name(row)
                self._keep(row, at, name, round_, rule, answer._replace(comment=comment))

    def _is_footer(self, row: Row) -> bool:
        """A remark or a row of totals: it names no rule, and no rating is lost with it."""
        if any(_input_term(row.cells[at], which) for which, at in enumerate(self._inputs)):
            return False
        is_total = any(name_key(cell) in ("total", "sum", "mean", "average") for cell in row.cells)
        return is_total or not any(name_key(row.cells[at]) for at in self._ratings)

    def _keep(self, row: Row, at: int, name: str, round_: int | None, rule: int, answer: Answer) -> None:
        name = tidy_name(name)
        key = (name.casefold(), round_)
        if key not in self.submissions:
            origin = tuple(self._text(row, column) for column in ORIGIN_COLUMNS)
            self.submissions[key] = Submission(
                self._table.source, name, self._text(row, "expert_id"), round_, origin if origin[0] else None
            )
        earlier = self.submissions[key].answers.setdefault(rule, answer)
        first_row = self._first_rows[key].setdefault(rule, row.number)
        if earlier != answer:
            self._complain(
                row, at, f"row {first_row} answers the same rule ({describe_rule(rule)}) differently."
            )

    def _rule(self, row: Row) -> int | None:
        cells = [row.cells[at] for at in self._inputs]
        terms = [_input_term(cell, which) for which, cell in enumerate(cells)]
        for at, term, allowed in zip(self._inputs, terms, INPUT_TERMS, strict=True):
            if term is None:
                self._complain(row, at, f'"{row.cells[at]}" is not one of {", ".join(allowed)}.')
        return RULE_INDEX.get(tuple(map(str, terms)))

    def _round(self, row: Row) -> int | None:
        text = self._text(row, "round")
        if (number := _whole_number(text)) and 1 <= number <= MAX_ROUNDS:
            return number
        if text:
            self._complain(
                row, self._extras["round"] or 0, f'"{text}" is not a round from 1 to {MAX_ROUNDS}.'
            )
        return None

    def _expert_name(self, row: Row) -> str:
        name, at = self._text(row, "expert", MAX_NAME_LENGTH), self._extras["expert"]
        if at is not None and not name:
            self._complain(row, at, "the expert's name is missing.")
        return name or self._sheet_name

    def _text(self, row: Row, column: str, longest: int = 200) -> str:
        if (at := self._extras[column]) is None:
            return ""
        if len(row.cells[at]) > longest:
            self._complain(row, at, f"it is longer than {longest:,} characters.")
        # Exports put an apostrophe before text that a spreadsheet would take for a formula.
        return re.sub(r"^'(?=[=+\-@])", "", row.cells[at])

    def _complain(self, row: Row, column: int, cause: str) -> None:
        self.problems.append(str(self._table.error(row, column, cause)))
