"""The time from moving the cursor to the pixels reaching the X server."""

import time
from dataclasses import replace
from functools import partial

import numpy as np

from losslab.core.data.catalogue import built_in
from losslab.core.data.holding_out import with_fresh_held
from losslab.core.runs.cost_list import COSTS, FOUR_COSTS
from losslab.core.runs.defaults import set_up
from losslab.core.runs.run import Cursor

from .common import (
    EPOCHS,
    blobs,
    frame_times,
    median_frames,
    ms,
    open_app,
    row,
    run_event_loop,
    show,
    timed,
    within,
)
from .notebook import Notebook

FIVE = (*FOUR_COSTS, COSTS["sigmoid-mismatch"])


def frames_per_second(app):
    show(app, blobs(100, epochs=10_000))
    app.model.session.seek(Cursor(200))
    frames = []
    app.model.session.framed.connect(frames.append)
    app.model.player.play()
    run_event_loop(4)
    app.model.player.pause()
    app.model.session.framed.disconnect(frames.append)
    return len(frames) / 4


def while_training(app):
    """The same frames, once the run is past them and still going, and once it has finished."""
    scene = replace(
        app.scene, experiments=(blobs(100, algorithm="single", epochs=10_000),), cursor=Cursor(1000)
    )
    app.model.session.show(scene)
    while not app.model.session.latest.caught_up:
        run_event_loop(0.05)
    busy = frame_times(app) + frame_times(app)
    assert not app.model.session.results.trainer.idle
    app.settle()
    return np.percentile(busy, 95), np.percentile(frame_times(app) + frame_times(app), 95)


def main():
    app, small = open_app(), blobs(100)
    cases = [(small, {}), (blobs(10_000), {}), (blobs(100_000), {})]
    cases += [
        (small, {"compared": FIVE, "side": "scores", "overlaid": overlaid})
        for overlaid in (False, True)
    ]
    iris = set_up(built_in("iris-all"))
    cases += [(replace(small, data=with_fresh_held(small.data)), {}), (iris, {})]
    cases += [(iris, {"compared": FOUR_COSTS, "side": "scores"})]
    one, many, most, multiples, overlay, tested, three, twelve = median_frames(app, cases)
    show(app, small)
    app.window.hide()
    notebook = Notebook(app.frame.chosen.run, app.stage.size())
    redraw = np.median([timed(partial(notebook.redraw, epoch)) for epoch in EPOCHS[::3]])
    notebook.prepare_to_blit()
    blit = np.median([timed(partial(notebook.blit, epoch)) for epoch in EPOCHS])
    notebook.canvas.close()
    app.window.show()
    run_event_loop(0.3)
    row(
        "frame in play, 100 points",
        ms(one),
        f"matplotlib redraw: {ms(redraw)}",
        redraw / one,
        "10× faster",
        redraw / one >= 10,
    )
    row("the same", ms(one), f"matplotlib blitting: {ms(blit)}", blit / one, "report")
    rate = frames_per_second(app)
    row("frames a second in real play", f"{rate:.0f}", target="about 60", met=rate >= 55)
    within("frame, 10,000 points", many, "100 points", one, 1.5)
    within("frame, 100,000 points", most, "100 points", one, 2)
    busy, idle = while_training(app)
    within("95th-percentile frame while training", busy, "worker idle", idle, 1.5)
    within("Compare, five costs, small multiples", multiples, "one cost", one, 2)
    within("Compare, five costs, overlaid", overlay, "one cost", one, 2)
    within("frame, 500 held-out points", tested, "none", one, 1.5)
    within("frame, three classes", three, "two", one, 1.5)
    within("Compare, four costs on three classes", twelve, "one cost on two", one, 2.5)
    run_event_loop(2)
    before = time.process_time()
    run_event_loop(5)
    used = time.process_time() - before
    row("CPU in 5 s paused", ms(used), target="none", met=used < 0.005)
    app.close()


main()
