"""Measure speed and memory with real painting under Xvfb, and print a Markdown table.

    python -m tests.benchmarks [GROUP ...]

Each group runs in a process of its own, and takes both sides of each ratio in that process.
"""

import os
import subprocess
import sys
import tempfile

GROUPS = (
    "frames",
    "drag",
    "sweep",
    "training",
    "network",
    "stepping",
    "models",
    "launch",
    "memory",
    "web_page",
    "endurance",
)


def main(groups):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # a user's Python caches compiled modules
    read, write = os.pipe()
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(write), "-screen", "0", "1920x1080x24"],
        pass_fds=[write],
        stderr=subprocess.DEVNULL,
    )
    try:
        with os.fdopen(read) as pipe:
            display = ":" + pipe.readline().strip()
        print(
            "| what | ours | beside | ratio | target | met |\n|---|---|---|---|---|---|", flush=True
        )
        for group in groups:
            with tempfile.TemporaryDirectory() as home:
                settings = {
                    "DISPLAY": display,
                    "QT_QPA_PLATFORM": "xcb",
                    "LOSSLAB_HOME": home,
                    "OPENBLAS_NUM_THREADS": "1",
                    "LANGUAGE": "en",
                }
                subprocess.run(
                    [sys.executable, "-m", f"tests.benchmarks.{group}"],
                    env=os.environ | settings,
                    check=True,
                )
    finally:
        server.terminate()
        server.wait()


main(sys.argv[1:] or GROUPS)
