"""configs/trec8-like.yaml beside the real TREC-8, as a mean over five seeds."""

from pathlib import Path

import numpy as np

import campaign

CONFIG = Path(__file__).parent.parent / "configs" / "trec8-like.yaml"
DEPTHS = [1, 5, 10, 20, 50, 100]
# Recomputed from the TREC-8 ad hoc runs and NIST's qrels.
REAL = {
    "Judgments a topic": ([30, 111, 203, 385, 912, 1737], lambda level: level.judgments / 50, 0),
    "Relevant found": ([466, 1239, 1746, 2431, 3718, 4728], lambda level: level.relevant, 0),
    "τ for MAP": ([0.735, 0.892, 0.913, 0.945, 0.985, 1], lambda level: level.tau, 3),
}


def main() -> None:
    studies = [campaign.run(CONFIG, seed=seed).track().studies for seed in range(1, 6)]
    print(f"| Depth | {' | '.join(map(str, DEPTHS))} |\n|---|" + "--:|" * len(DEPTHS))
    for name, (real, figure, places) in REAL.items():
        ours = np.mean([list(map(figure, s.levels_of("depth", "map"))) for s in studies], axis=0)
        for label, values in ((f"{name}, real", real), ("simulated", ours)):
            print(f"| {label} | {' | '.join(f'{value:,.{places}f}' for value in values)} |")
    for measure, real in (("map", 0.651), ("bpref", 0.812)):
        taus = [
            e.tau for s in studies for e in s.levels_of("reduction", measure) if e.level == "10"
        ]
        print(f"τ for {measure} with 10% kept: {np.mean(taus):.3f}, real {real}")
    loss = [1 - r.left_out / r.full for s in studies for r in s.left_out if r.measure == "map"]
    print(f"Mean leave-out loss: {np.mean(loss):.2%}, real 0.77%")


if __name__ == "__main__":
    main()
