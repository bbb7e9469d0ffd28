"""One expert's way through the cards of a round. Each step is on disk before the next card shows."""

import random
from collections.abc import Iterable, Mapping

import numpy as np

from roadjury.engine.arrays import Ints
from roadjury.engine.panel import short_form
from roadjury.engine.panel.scale import UNRATED
from roadjury.sessions.panel.judgements import MAX_COMMENT_LENGTH, Answer, Kind
from roadjury.sessions.panel.roster import Expert
from roadjury.sessions.panel.store import PanelStore, Sitting

USUAL_CARD_S = 15.0
_LONGEST_CARD_S = 120.0
"""A longer wait was a break."""
_PACE_CARDS = 16


def shuffled(rules: list[int], expert: Expert, round_: int) -> list[int]:
    """In a random order that is the expert's own, and the same on every PC."""
    return random.Random(f"{expert.id} {round_}").sample(rules, len(rules))


class RatingSession:
    """Reads nothing of other experts, except a further round's anonymous `feedback`."""

    def __init__(self, store: PanelStore, expert: Expert) -> None:
        self.store, self.expert = store, expert
        self.round = store.round_for(expert)
        self._last_round = store.last_round()
        self.rules = store.round_rules(self.round)
        self.feedback = store.feedback(self.round)
        self.allows_short_form = self.round == 1 and not store.card_settings.requires_full_form
        self._earlier = store.log.latest([expert.id], self.round - 1)
        self._key = (expert.id, self.round)
        self._undo_steps: list[tuple[dict[int, Answer], Sitting]] = []
        saved = store.sitting(expert, self.round)
        self.has_begun = saved is not None
        self._place = saved or self._deal(is_short=False)
        if self.is_short and not self.allows_short_form:
            self._place = self._deal(is_short=False)
            self._place = self._place._replace(position=self._first_open(0))

    def is_current(self) -> bool:
        """False once the expert has been removed, or another round opened."""
        expert = self.store.expert(self.expert.id)
        return bool(expert and not expert.removed and self.store.last_round() == self._last_round)

    # What there is to show

    @property
    def rule(self) -> int | None:
        """The rule on the card; None once the cards are through."""
        deck, position, _ = self._place
        return deck[position] if position < len(deck) else None

    @property
    def coming_rules(self) -> tuple[int, ...]:
        """The rules of this card and of those after it."""
        return self._place.deck[self._place.position :]

    @property
    def is_short(self) -> bool:
        return self._place.is_short

    @property
    def can_go_back(self) -> bool:
        return self._place.position > 0

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_steps)

    @property
    def kinds(self) -> Ints:
        return self.store.log.sheets([self.expert.id], self.round).kinds[0]

    @property
    def ratings(self) -> Ints:
        """This round's, over those of earlier rounds."""
        return self.store.log.latest([self.expert.id], self.round).terms[0]

    def answer(self, rule: int) -> Answer:
        return self.store.log.answer(*self._key, rule)

    def earlier_answer(self, rule: int) -> Answer:
        """The answer that stood when this round opened, without its comment."""
        return Answer(Kind(self._earlier.kinds[0, rule]), int(self._earlier.terms[0, rule]))

    def open_rules(self) -> list[int]:
        kinds = self.kinds
        return [rule for rule in self.rules if not kinds[rule]]

    def progress(self) -> tuple[int, int]:
        """Cards done, and cards in all."""
        if self.is_short:
            rated = int(np.count_nonzero(self._own_ratings()))
            return min(rated, short_form.CARD_COUNT), short_form.CARD_COUNT
        return len(self.rules) - len(self.open_rules()), len(self.rules)

    def seconds_left(self) -> float:
        """At this expert's recent pace."""
        gaps_s = np.abs(np.diff(self.store.log.recent_times_us(*self._key, _PACE_CARDS))) / 1e6
        gaps_s = gaps_s[(gaps_s > 0) & (gaps_s < _LONGEST_CARD_S)]
        done, total = self.progress()
        return (total - done) * (float(np.median(gaps_s)) if len(gaps_s) >= 3 else USUAL_CARD_S)

    def proposals(self) -> dict[int, int]:
        """A term for each open rule, once the short form's cards are rated. They count for nothing yet.

        They follow from the cards alone, so correcting one does not move those already checked.
        """
        done, total = self.progress()
        if not self.is_short or done < total:
            return {}
        own = self._own_ratings()
        on_cards = np.where(np.isin(np.arange(len(own)), self._place.deck), own, UNRATED)
        proposed = short_form.propose(on_cards if np.count_nonzero(on_cards) >= total else own)
        return {rule: int(proposed[rule]) for rule in self.open_rules()}

    # What the expert can do

    def begin(self, *, is_short: bool) -> None:
        """Also changes from one form to the other, keeping every answer."""
        is_short = is_short and self.allows_short_form
        if not self.has_begun or is_short != self.is_short:
            self._place, self.has_begun = self._deal(is_short), True
            self._undo_steps.clear()
            self.go_to_first_open()

    def rate(self, term: int) -> None:
        """Answers the card and shows the next open one. `UNRATED` means "cannot judge"."""
        if (rule := self.rule) is not None:
            with self.store.study.transaction():
                self.correct(rule, term)
                self._go_to_open(self._place.position + 1)

    def correct(self, rule: int, term: int) -> None:
        """Answers any rule, and stays on the card. `UNRATED` means "cannot judge"."""
        kind = Kind.CANNOT_JUDGE if term == UNRATED else Kind.RATED
        self._record({rule: Answer(kind, term, self.answer(rule).comment)})

    def comment(self, rule: int, text: str) -> None:
        self._record({rule: self.answer(rule)._replace(comment=text.strip()[:MAX_COMMENT_LENGTH])})

    def accept(self, rules: Iterable[int]) -> None:
        proposals = self.proposals()
        accepted = (rule for rule in rules if rule in proposals)
        self._record(
            {r: Answer(Kind.ACCEPTED_PROPOSAL, proposals[r], self.answer(r).comment) for r in accepted}
        )

    def skip(self) -> None:
        self._go_to(self._place.position + 1)

    def back(self) -> None:
        self._go_to(max(self._place.position - 1, 0))

    def go_to_first_open(self) -> None:
        self._go_to_open(0)

    def undo(self) -> int | None:
        """Takes back the last answer by recording the one before it. Returns its rule."""
        if not self._undo_steps:
            return None
        answers, self._place = self._undo_steps.pop()
        with self.store.study.transaction():
            self.store.log.record(*self._key, answers)
            self._save_place()
        return next(iter(answers))

    def _record(self, answers: Mapping[int, Answer]) -> None:
        before = {rule: old for rule, new in answers.items() if (old := self.answer(rule)) != new}
        if before:
            self._undo_steps.append((before, self._place))
            self.store.log.record(*self._key, {rule: answers[rule] for rule in before})

    def _own_ratings(self) -> Ints:
        (kinds,), (terms,) = self.store.log.sheets([self.expert.id], self.round)
        return np.where(kinds == Kind.RATED, terms, UNRATED)

    def _deal(self, is_short: bool) -> Sitting:
        rules = self.rules
        if is_short:
            rules = sorted({*short_form.opening_rules(), *np.flatnonzero(self._own_ratings()).tolist()})
        return Sitting(tuple(shuffled(rules, self.expert, self.round)), 0, is_short)

    def _first_open(self, start: int) -> int:
        deck, kinds = self._place.deck, self.kinds
        return next((at for at in range(start, len(deck)) if not kinds[deck[at]]), len(deck))

    def _go_to_open(self, start: int) -> None:
        self._go_to(self._first_open(start))

    def _go_to(self, position: int) -> None:
        deck, (done, total) = self._place.deck, self.progress()
        position = min(position, len(deck))
        if self.is_short and position == len(deck) and done < total and set(self.open_rules()) - set(deck):
            passed_over = [*deck, *np.flatnonzero(self.kinds).tolist()]
            deck = (*deck, short_form.next_rule(self._own_ratings(), passed_over))
        self._place = Sitting(deck, position, self.is_short)
        self._save_place()

    def _save_place(self) -> None:
        self.store.save_sitting(self.expert, self.round, self._place)
