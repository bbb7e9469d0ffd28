"""How often casework's 90% intervals hold the truth on simulated fleets, and how often coaching is misjudged.

python -m benchmarks.casework
"""

import numpy as np

from roadjury.engine.casework.coaching import Outcome
from roadjury.engine.casework.simulated import FleetPlan, coach_the_worst, rate_coverage

TRIALS = 600
PLANS = {
    "50 vans, 8 weeks, 200 km a day": FleetPlan(50, 8, 200),
    "20 cars, 4 weeks, 40 km a day": FleetPlan(20, 4, 40),
    "20 cars, 2 weeks, rare episodes": FleetPlan(20, 2, 40, rate=1),
    "20 vans, 4 weeks, strong spells": FleetPlan(20, 4, 200, spell_deviation=0.5),
    "5 pupils, 2 weeks, 15 km a day": FleetPlan(5, 2, 15, rate=8),
    "1 driver, 4 weeks, 60 km a day": FleetPlan(1, 4, 60),
}


def main() -> None:
    print("| Simulated fleet | Rate covered | Change covered | Useless coaching called better", end=" ")
    print("| The same, by before and after alone | Halving found |\n|---|--:|--:|--:|--:|--:|")
    for name, plan in PLANS.items():
        rng = np.random.default_rng(2027)
        useless, halving = ([coach_the_worst(plan, ratio, rng) for _ in range(TRIALS)] for ratio in (1, 0.5))
        changes = [(1, each.change) for each in useless] + [(0.5, each.change) for each in halving]
        shares = (
            [rate_coverage(plan, rng) for _ in range(TRIALS)],
            [change.low <= truth <= change.high for truth, change in changes],
            [each.change.outcome == Outcome.BETTER for each in useless],
            [each.looks_better for each in useless],
            [each.change.outcome == Outcome.BETTER for each in halving],
        )
        print(f"| {name} | {' | '.join(f'{np.mean(each):.0%}' for each in shares)} |")


if __name__ == "__main__":
    main()
