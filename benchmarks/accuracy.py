"""Reproduces the figures of docs/accuracy.md. Those on real logs need the public data beside the checkout."""

from benchmarks import accuracy_episodes, accuracy_kinematics, accuracy_rank
from benchmarks.timing import SHARED_DATA

if __name__ == "__main__":
    for part in (accuracy_episodes, accuracy_rank, accuracy_kinematics):
        part.report_simulated()
        if SHARED_DATA.is_dir():
            part.report_real(SHARED_DATA)
        else:
            print(f"Real logs skipped: {SHARED_DATA} is absent.")
