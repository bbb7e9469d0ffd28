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
from roadjury.engine.messages import Message
from roadjury.engine.panel.scale import TERM_COUNT, TERM_NAMES
from roadjury.sessions.cards import vocabulary
from roadjury.sessions.panel.judgements import MAX_COMMENT_LENGTH, MAX_ROUNDS, Answer, Kind
from roadjury.sessions.panel.roster import MAX_EXPERTS, MAX_NAME_LENGTH, tidy_name

MAX_BYTES = 64 * MIB
ORIGIN_COLUMNS = ("study_id", "study", "profile")

_MOST_PROBLEMS = 200
_NOT_AN_EXPERT = re.compile(
    r"|column\d+|unnamed\d+|no|nr|id|index|row|rule(no|id|number)?|card"
    r"|n|count|mean|median|average|min|max|range|sd|std|consensus|description|notes?|comments?"
)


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
        reasons = [_why_not_ratings(table) for table in tables]
        usable = [table for table, reason in zip(tables, reasons, strict=True) if not reason]
        if not usable:
            raise InputError(reasons[0] or Message("cards.no_ratings"), tables[0].source)
        readers = [_Reader(table, table.title if len(usable) > 1 else "") for table in usable]
    if problems := [problem for reader in readers for problem in reader.problems]:
        if len(problems) > _MOST_PROBLEMS:
            problems[_MOST_PROBLEMS:] = [Message("cards.more_problems", count=len(problems) - _MOST_PROBLEMS)]
        raise InputError(Message("cards.problems", problems=problems))
    submissions = [each for reader in readers for each in reader.submissions.values() if each.answers]
    if not submissions:
        raise InputError(Message("cards.no_ratings"), path)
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
        vocabulary.input_term(row.cells[vocabulary.input_columns(table)[0] or 0], 0)
        for table in tables
        if not _why_not_ratings(table)
        for row in islice(table.iter_rows(), 20)
    )


def _why_not_ratings(table: Table) -> Message | None:
    columns = vocabulary.input_columns(table)
    if missing := [name for name, column in zip(INPUTS, columns, strict=True) if column is None]:
        return Message("cards.missing_columns", missing=missing, needed=INPUTS)
    if table.find("value") is not None and table.find("style") is not None:
        return Message("cards.is_consensus")
    return None


def _answer(cell: str) -> Answer | None:
    if (number := _whole_number(cell)) is not None:
        return Answer(Kind.RATED, number) if 1 <= number <= TERM_COUNT else None
    return vocabulary.worded_answer(cell)


def _whole_number(cell: str) -> int | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() else None


class _Reader:
    def __init__(self, table: Table, sheet_name: str) -> None:
        self._table, self._sheet_name = table, sheet_name
        self.problems: list[Message] = []
        self.submissions: dict[tuple[object, ...], Submission] = {}
        self._first_rows: dict[tuple[object, ...], dict[int, int]] = defaultdict(dict)
        self._inputs = [column or 0 for column in vocabulary.input_columns(table)]
        self._extras = {name: table.find(name) for name in ("expert_id", "round", "kind", *ORIGIN_COLUMNS)}
        self._extras |= {
            "expert": table.find("expert", "rater", "name"),
            "comment": vocabulary.comment_column(table),
        }
        self._ratings = self._rating_columns()
        for row in table.rows:
            self._read(row)

    def _rating_columns(self) -> list[int]:
        table = self._table
        keys = [name_key(name) for name in table.names]
        if (named := vocabulary.rating_column(table)) is not None:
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
            raise InputError(Message("cards.no_rating_column"), table.source)
        for at in (*self._inputs, *columns):
            if keys.count(keys[at]) > 1:
                raise InputError(Message("cards.column_twice", name=table.names[at]), table.source)
        for at in columns if len(columns) > 1 else ():
            if not any(_answer(row.cells[at]) for row in table.rows if row.cells[at]):
                raise InputError(Message("cards.column_without_ratings", name=table.names[at]), table.source)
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
                cause = Message("cards.not_a_rating", cell=row.cells[at], example=TERM_NAMES[1])
                self._complain(row, at, cause)
            elif rule is not None and (answer.kind or comment):
                if answer.term and name_key(self._text(row, "kind")) == name_key(Kind.ACCEPTED_PROPOSAL.name):
                    answer = answer._replace(kind=Kind.ACCEPTED_PROPOSAL)
                name = self._table.names[at] if is_wide else self._expert_name(row)
                self._keep(row, at, name, round_, rule, answer._replace(comment=comment))

    def _is_footer(self, row: Row) -> bool:
        """A remark or a row of totals: it names no rule, and no rating is lost with it."""
        if any(vocabulary.input_term(row.cells[at], which) for which, at in enumerate(self._inputs)):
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
            self._complain(row, at, Message("cards.answered_twice", row=first_row, rule=describe_rule(rule)))

    def _rule(self, row: Row) -> int | None:
        cells = [row.cells[at] for at in self._inputs]
        terms = [vocabulary.input_term(cell, which) for which, cell in enumerate(cells)]
        for at, term, allowed in zip(self._inputs, terms, INPUT_TERMS, strict=True):
            if term is None:
                self._complain(row, at, Message("cards.not_a_term", cell=row.cells[at], terms=allowed))
        return RULE_INDEX.get(tuple(map(str, terms)))

    def _round(self, row: Row) -> int | None:
        text = self._text(row, "round")
        if (number := _whole_number(text)) and 1 <= number <= MAX_ROUNDS:
            return number
        if text:
            self._complain(
                row, self._extras["round"] or 0, Message("cards.not_a_round", cell=text, most=MAX_ROUNDS)
            )
        return None

    def _expert_name(self, row: Row) -> str:
        name, at = self._text(row, "expert", MAX_NAME_LENGTH), self._extras["expert"]
        if at is not None and not name:
            self._complain(row, at, Message("cards.no_name"))
        return name or self._sheet_name

    def _text(self, row: Row, column: str, longest: int = 200) -> str:
        if (at := self._extras[column]) is None:
            return ""
        if len(row.cells[at]) > longest:
            self._complain(row, at, Message("cards.too_long", most=longest))
        # Exports put an apostrophe before text that a spreadsheet would take for a formula.
        return re.sub(r"^'(?=[=+\-@])", "", row.cells[at])

    def _complain(self, row: Row, column: int, cause: Message) -> None:
        place = {"source": self._table.source, "row": row.number, "column": self._table.names[column]}
        self.problems.append(Message("cards.cell", cause=cause, **place))
