"""The peak resident memory of a whole process that trains, plays to the end and gives a verdict."""

import resource
import subprocess
import sys

from .common import blobs, open_app, row, show


def peak(points, epochs):
    command = [sys.executable, "-m", __spec__.name, str(points), str(epochs)]
    return float(subprocess.run(command, check=True, capture_output=True).stdout)


if len(sys.argv) > 1:
    app = open_app()
    show(app, blobs(int(sys.argv[1]), epochs=int(sys.argv[2]), cost="logistic"))
    app.press("Space")
    app.play_out()
    assert app.frame.chosen.verdict
    app.close()
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6)
else:
    base = peak(10_000, 10_000)
    row(
        "memory, 10,000 points, 10,000 epochs",
        f"{base:.0f} MB",
        target="under 400 MB",
        met=base < 400,
    )
    for what, larger in (("points", peak(100_000, 10_000)), ("epochs", peak(10_000, 100_000))):
        row(
            f"memory, 10× the {what}",
            f"{larger:.0f} MB",
            f"{base:.0f} MB",
            larger / base,
            "linear at worst",
            larger <= 10 * base,
        )
