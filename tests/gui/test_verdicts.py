import pytest

from .support import TABLES, descend, epoch, unplug_clock, use_table, weights, widrow_hoff


def fixes(app):
    return {button.text(): button for button in app.workspace.status.buttons if button.isVisible()}


def mend(app, title):
    """A fix starts play, so skip to its end."""
    (button,) = (button for text, button in fixes(app).items() if text.startswith(title))
    unplug_clock(app)
    app.click(button)
    assert app.model.player.playing
    app.press("End")


def test_the_verdict_waits_for_the_last_epoch(app):
    app.pick(data="twelve")
    app.set(rate=0.05)
    app.go_to(999)
    assert "Settled" not in app.status
    app.press("Right")
    assert app.status == "Settled The cost has reached its minimum, 0.1555."
    assert fixes(app) == {}


def test_divergence_stops_at_a_sound_epoch_names_the_limit_and_is_mended(app):
    app.pick(data="twelve")
    app.set(rate=0.056)
    app.press("Space")
    app.play_out(3)
    assert app.status.startswith("Diverged Rate 0.056 is above this data’s limit 0.054")
    last = int(epoch(app))
    shown = [float(n) for n in weights(app)[5:-1].replace("−", "-").split(", ")]
    assert shown == pytest.approx(descend(widrow_hoff, last, 0.056), abs=0.01)
    mend(app, "Use rate 0.027")
    assert app.status == "Settled The cost has reached its minimum, 0.1555."
    app.press("Ctrl+Z")
    assert app.status.startswith("Diverged")


def test_a_run_cut_short_is_descending_and_offers_more_epochs(app):
    app.set(epochs=100)
    app.press("End")
    assert app.status.startswith("Descending")
    mend(app, "Run 1,000 epochs")
    assert (epoch(app), app.count) == ("1,000", "1 of 20 wrong")
    assert app.status.startswith("Settled")


@pytest.mark.parametrize(("fix", "first_perfect"), [("Use tanh", 2144), ("Use labels 0", 8580)])
@pytest.mark.slow
def test_the_bug_is_explained_and_either_fix_reaches_every_point(app, fix, first_perfect):
    app.press("5", "S")
    app.click(app.workspace.settings.zero)
    app.press("Esc")
    app.go_to(1000)
    assert (weights(app), app.count) == ("w = (−61.11, −27.24, 23.36)", "7 of 20 wrong")
    app.press("End")
    assert app.status.startswith("Growing σ can never reach the label −1")
    assert app.stage.boundary.accuracy.text == "65% correct"
    mend(app, fix)
    assert app.status.startswith("Growing Harmless")
    app.go_to(first_perfect - 1)
    assert app.count == "1 of 20 wrong"
    app.press("Right")
    assert app.count == "0 of 20 wrong"


def test_harmless_growth_settles_with_l2(app):
    app.pick(data="twelve", cost="logistic")
    app.press("End")
    assert app.status.startswith("Growing Harmless")
    mend(app, "Add L2")
    assert app.status.startswith("Settled")


def test_the_perceptron_cycles_because_no_line_separates_the_edited_points(app):
    app.pick(data="twelve", cost="perceptron")
    app.press("End")
    assert app.status.startswith("Settled Every error term is 0")
    app.drag(app.plot, [app.plot.mapping.pixel(2, 2.5), app.plot.mapping.pixel(-3, -3)])
    assert app.status.startswith("Cycling No line separates these points")
    mend(app, "Use logistic")
    assert (app.status.split()[0], app.count) == ("Settled", "1 of 12 wrong")


@pytest.mark.slow
def test_the_perceptron_with_l2_cycles_for_that_reason(app):
    app.pick(data="twelve", cost="perceptron")
    app.set(l2=0.5)
    app.press("End")
    assert app.status.startswith("Cycling L2 shrinks the weights")
    mend(app, "Turn L2 off")
    assert app.status.startswith("Settled")


@pytest.mark.slow
def test_mini_batch_noise_is_no_fault_but_a_high_rate_cycles(app):
    app.pick(data="twelve", algorithm="minibatch")
    app.press("End")
    assert (app.status.split()[0], fixes(app)) == ("Settled", {})
    app.set(rate=0.1)
    assert app.status.startswith("Cycling Rate 0.1 is too high")
    mend(app, "Use rate")
    assert app.status.startswith("Hovering")


@pytest.mark.parametrize(
    ("cost", "verdict"), [("widrow-hoff", "Diverged Rate 0.01"), ("perceptron", "Cycling A line")]
)
@pytest.mark.slow
def test_unscaled_features_are_mended_by_standardising(app, cost, verdict):
    use_table(app, TABLES / "incomes.csv")
    app.click(app.stage.boundary.switches["standardise"])
    app.pick(cost=cost)
    app.set(rate=0.01)
    app.press("End")
    assert app.status.startswith(verdict)
    mend(app, "Standardise")
    assert (app.status.split()[0], app.count) == ("Settled", "0 of 6 wrong")
