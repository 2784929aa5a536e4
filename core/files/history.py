"""The history of some runs as CSV."""

import numpy as np

from ..experiments.run import Run


def history_csv(runs: list[Run]) -> str:
    """A row for each epoch of each run, with the weights as trained."""
    weight_names = [f"w{index}" for index in range(runs[0].weights.shape[1])]
    lines = [",".join(["epoch", *weight_names, "cost", "mistakes", "cost_function"])]
    for run in runs:
        weights = run.experiment.denoise(run.weights).tolist()
        rows = zip(weights, run.costs.tolist(), run.mistakes.tolist(), strict=True)
        for epoch, (w, cost, mistakes) in enumerate(rows):
            cells = [epoch, *w, cost if np.isfinite(cost) else "", mistakes, run.experiment.cost]
            lines.append(",".join(map(str, cells)))
    return "\r\n".join(lines) + "\r\n"
