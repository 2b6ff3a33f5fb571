"""The error of the sampling estimators over many samples of a TREC-8-sized pool."""

import numpy as np
from workload import TREC8_LIKE

import campaign

TRIALS, BUDGETS = 50, [100, 300, 900]


def main() -> None:
    study = {"names": ["uniform", "stratified"], "budgets": BUDGETS, "trials": TRIALS}
    measures = ["map", "infAP", "xinfAP", "statAP"]
    track = campaign.study(
        synthetic=TREC8_LIKE.model_dump(), seed=1, measures=measures, studies={"strategies": study}
    ).track()
    full = track.scores.overall[0].mean()
    print(f"Mean MAP on the whole pool of {track.candidates // 50:,} a topic: {full:.4f}\n")
    print(f"| Sample | Measure | {' | '.join(f'{budget} a topic' for budget in BUDGETS)} |")
    print("|---|---|" + "--:|" * len(BUDGETS))
    for sample in study["names"]:
        for measure in measures:
            rows = [r for r in track.studies.rows if (r.strategy, r.measure) == (sample, measure)]
            errors, taus = np.reshape(
                [[r.mean_score - full for r in rows], [r.tau for r in rows]], (2, -1, TRIALS)
            )
            cells = (
                f"{e.mean():+.3f} ± {e.std():.3f}, τ {t.mean():.2f}"
                for e, t in zip(errors, taus, strict=True)
            )
            print(f"| {sample} | {measure} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
