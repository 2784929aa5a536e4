"""The history of a scene's runs as CSV."""

import csv
import io

import numpy as np

from ..scenes.frame import Frame


def history_csv(frame: Frame) -> bytes:
    """A row for each epoch of each run, with the weights as trained."""
    kept, file = frame.scene.kept, io.StringIO()
    width, table = max(len(trace.weights) for trace in frame.traces), csv.writer(file)
    weight_names = [f"w{index}" for index in range(width)]
    table.writerow(["epoch", *weight_names, "cost", "mistakes", "cost_function", *["run"] * kept])
    for number, trace in enumerate(frame.traces, start=1):
        run, unused = trace.run, [""] * (width - len(trace.weights))
        # The number comes first, so that no spreadsheet takes a typed cost for its own formula.
        names = [run.experiment.cost.name, *[f"{number}: {frame.name_of(trace)}"] * kept]
        weights = run.experiment.denoise(run.weights).tolist()
        rows = zip(weights, run.costs.tolist(), run.mistakes.tolist(), strict=True)
        for epoch, (w, cost, wrong) in enumerate(rows):
            table.writerow([epoch, *w, *unused, cost if np.isfinite(cost) else "", wrong, *names])
    # Without the mark, Excel misreads the Greek in the runs' names.
    return file.getvalue().encode("utf-8-sig" if kept else "utf-8")
