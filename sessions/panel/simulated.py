"""A check round that a study's simulated experts have rated, for the demo and benchmarks."""

from collections.abc import Mapping

from roadjury.engine.panel.check.simulated import Fault, simulate_clip_ratings
from roadjury.sessions.panel.clip_drawing import draw_check_round
from roadjury.sessions.study import Study


def simulate_check_round(study: Study, faults: Mapping[int, Fault] | None = None, seed: int = 0) -> None:
    """Draws clips, which each simulated member rates by their cards.

    `faults` go by place among those members. For a fault in the cards too, see `faulty_cards`.
    """
    draw_check_round(study, seed=seed)
    store = study.panel
    experts = [expert for expert in store.members() if expert.is_simulated]
    clips, cards = store.check.ratings(experts), store.panel(experts=experts).ratings
    assert clips
    terms = simulate_clip_ratings(cards, clips.inputs, clips.variables, faults or {}, seed=seed)
    with study.transaction():
        for row, expert in enumerate(experts):
            for showing in store.check.showings(expert):
                store.check.record(expert, showing.id, terms[int(showing.is_repeat), row, showing.place])
