"""Formulas that give r, and the textbooks' tables that they must match."""

from fractions import Fraction

import numpy as np
import pytest

from losslab.core.data.catalogue import built_in
from losslab.core.data.dataset import Dataset
from losslab.core.files.script import script_for
from losslab.core.formula.cost import typed_cost
from losslab.core.formula.tokens import FormulaError
from losslab.core.runs.cost_list import COSTS
from losslab.core.runs.replay import replay
from losslab.core.runs.run import finish

from .support import SQUARE, TWELVE, run_of, verdict_of

TEXTBOOK = "r = (y+1)/2 - step(s)"
IN_FRACTIONS = {
    TEXTBOOK: lambda y, s: (y + 1) // 2 - (s >= 0),
    "r = y - (2step(s) - 1)": lambda y, s: y - (1 if s >= 0 else -1),
    "r = y*step(-m)": lambda y, s: y * (y * s <= 0),
    "r = y - sign(s)": lambda y, s: y - (s > 0) + (s < 0),
}
FOUR = Dataset("four", [[2, 2], [1, -2], [-2, 2], [-1, 1]], [-1, 1, -1, 1])


def in_order(data, formula, rate, epochs=20):
    run = run_of(
        data,
        algorithm="single",
        cost="formula",
        formula=formula,
        rate=rate,
        shuffle=False,
        epochs=epochs,
    )
    return run, finish(replay(run.experiment, 0, (0, 0, 0), epochs)).states


@pytest.mark.parametrize(
    ("data", "rate", "end", "updates"),
    [
        (built_in("or"), 0.5, (-0.5, 0.5, 0.5), 5),
        (built_in("and"), 0.1, (-0.3, 0.2, 0.1), 11),
        (FOUR, 1, (1, -2, -3), None),
    ],
)
def test_the_textbooks_tables(data, rate, end, updates):
    run, path = in_order(data, TEXTBOOK, rate)
    assert run.weights[-1] == pytest.approx(end)
    assert updates in (None, np.diff(path, axis=0).any(axis=1).sum())
    assert (run.mistakes[-1], verdict_of(run).kind) == (0, "settled")


@pytest.mark.parametrize("formula", IN_FRACTIONS)
@pytest.mark.parametrize("seed", range(4))
def test_every_update_matches_exact_fractions_ties_included(formula, seed):
    random = np.random.RandomState(seed)
    tenths, labels = random.randint(-3, 4, (8, 2)).tolist(), [1, -1] * 4
    run, path = in_order(Dataset("", np.array(tenths) / 10, labels), formula, 0.1, 30)
    w, exact = [Fraction(0)] * 3, []
    for point, y in list(zip(tenths, labels, strict=True)) * 30:
        x = [1, *(Fraction(part, 10) for part in point)]
        r = IN_FRACTIONS[formula](y, sum(a * b for a, b in zip(w, x, strict=True)))
        exact.append(w := [a + Fraction(r, 10) * b for a, b in zip(w, x, strict=True)])
    assert path[1:] == pytest.approx(np.array(exact, dtype=float), abs=1e-12)
    printed = []
    exec(script_for(run), {"print": printed.append})
    assert printed[0] == pytest.approx(path[-1], abs=1e-12)


@pytest.mark.parametrize(
    ("formula", "wrong"), [(TEXTBOOK, 1), ("r = y - sign(s)", 3), ("r = y*step(-m)", 3)]
)
def test_a_point_on_the_line_is_positive_only_where_the_error_term_says_so(formula, wrong):
    assert in_order(built_in("or"), formula, 0.5)[0].mistakes[0] == wrong


@pytest.mark.parametrize(
    ("formula", "name"),
    [("r = y - s", "widrow-hoff"), ("R=y-sign(s)", "perceptron"), ("r = y - tanh(s)", "logistic")],
)
def test_it_trains_as_the_built_in_cost_and_its_penalty_is_the_integral(formula, name):
    typed, cost = typed_cost(formula), COSTS[name]
    runs = [run_of(SQUARE, cost=each, formula=formula, epochs=200) for each in ("formula", name)]
    assert runs[0].weights == pytest.approx(runs[1].weights, abs=1e-12)
    margins = np.linspace(-2.2, 3.4, 57)
    for y in np.outer((1, -1), np.ones(57)):
        expected = cost.k * cost.penalty(y, y * margins)
        assert typed.penalty(y, y * margins) == pytest.approx(expected, abs=1e-5)
    assert (typed.scale_free, typed.log_odds) == (cost.scale_free, cost.log_odds)


@pytest.mark.parametrize(
    ("formula", "penalty"),
    [("r = y*exp(-m)", lambda m: np.exp(-m)), ("r = y*step(5 - m)", lambda m: (5 - m).clip(0))],
)
def test_an_integral_that_has_a_least_value_never_goes_below_0(formula, penalty):
    margins, cost = np.array([-1, 0, 3.4, 4.9, 30, 1e5]), typed_cost(formula)
    assert cost.penalty(np.ones(6), margins) == pytest.approx(penalty(margins), abs=1e-5)
    assert str(cost.summary).endswith("integral of your r, with 0 as its least.")


def test_an_integral_that_falls_for_ever_says_that_it_goes_below_0():
    run = run_of(TWELVE, cost="formula", formula="r = y - sigmoid(s)")
    assert run.costs[-1] < 0 and "can fall below 0" in str(run.experiment.cost.summary)


def test_an_error_term_that_never_ends_is_a_fault():
    verdict = verdict_of(run_of(TWELVE, cost="formula", formula="r = y - sigmoid(s)"))
    assert (verdict.kind, verdict.fault) == ("growing", True)


@pytest.mark.parametrize(
    ("text", "doubted"),
    [("y - tanh(s)", True), ("y - s", True), ("exp(-m)", False), ("softplus(s) - y*s", False)],
)
def test_an_error_term_typed_as_a_penalty_is_pointed_out(text, doubted):
    assert bool(typed_cost(text).doubt) == doubted


@pytest.mark.parametrize(
    ("text", "words", "place"),
    [
        ("y - step(s)", "start with “r =”", 4),
        ("r = y - tan(s)", "step, sign", 8),
        ("r = ", "after “r =”", 0),
    ],
)
def test_mistakes_are_named_at_the_place_where_they_were_typed(text, words, place):
    with pytest.raises(FormulaError, match=words) as caught:
        typed_cost(text)
    assert caught.value.start == place
