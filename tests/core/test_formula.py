import copy
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from losslab.core.formula.cost import EXAMPLES, FormulaCost
from losslab.core.formula.parser import EXTREMES, FUNCTIONS, MAX_DEPTH, MAX_LENGTH
from losslab.core.formula.tokens import FormulaError
from losslab.core.runs.cost_list import COSTS

pytestmark = pytest.mark.filterwarnings("error")
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)

Y = np.array([-1.0, 1.0])
SCORES = np.array([-3.1, -1.3, -0.4, 0.3, 0.8, 1.7, 2.9])[:, None]
MARGINS = Y * SCORES


def at_margin(text, m):
    """The penalty and its slope in m."""
    cost, y, score = FormulaCost(text), np.ones(1), np.array([float(m)])
    return cost.penalty(y, score)[0], -cost.error_term(y, score)[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("widrow-hoff", "(1 − m)²"),
        ("perceptron", "max(0, −m)"),
        ("hinge", "max(0, 1 − m)"),
        ("logistic", "ln(1 + e^(−2m))"),
        ("sigmoid-mismatch", "softplus(s) − y·s"),
        ("sigmoid-01", "−ln(σ(m))"),
    ],
)
def test_matches_the_built_in_cost(name, text):
    built_in, typed = COSTS[name], FormulaCost(text)
    assert_allclose(typed.penalty(Y, SCORES), built_in.penalty(Y, SCORES))
    assert_allclose(built_in.k * typed.error_term(Y, SCORES), built_in.error_term(Y, SCORES))


def test_examples_match_their_definitions():
    m, hinge = MARGINS, np.maximum(0, 1 - MARGINS)
    definitions = [
        (np.exp(-m), np.exp(-m)),
        (hinge**2, 2 * hinge),
        (np.where(m < -1, -4 * m, hinge**2), np.where(m < -1, 4, 2 * hinge)),
    ]
    for (_, text), (penalty, pull) in zip(EXAMPLES[:3], definitions, strict=True):
        assert_allclose(FormulaCost(text).penalty(Y, SCORES), penalty)
        assert_allclose(FormulaCost(text).error_term(Y, SCORES), Y * pull)


@pytest.mark.parametrize(
    ("text", "m", "penalty", "slope"),
    [
        ("-m^2", 3, -9, -6),
        ("2^m^2", 1, 2, 4 * np.log(2)),
        ("2^-m*3", 1, 1.5, -1.5 * np.log(2)),
        ("8/m/2 - m - 1", 2, -1, -2),
        ("m^m", 2, 4, 4 * (1 + np.log(2))),
        ("max(0, -m)", 0, 0, -0.5),
        ("min(3*m, m)", 0, 0, 2),
        ("relu(m)", 0, 0, 0.5),
        ("abs(m)", 0, 0, 0),
        ("max(0, 1, m)", 2, 2, 1),
        ("max(0, 1-m)^2", 5, 0, 0),
        ("max(0, -m)^1.5", 2, 0, 0),
        ("sqrt(max(0, -m))", 2, 0, 0),
        ("min(exp(-m), 5)", -800, 5, 0),
        ("(1-m)^2", 3, 4, 4),
        ("m^0", 0, 1, 0),
        ("0^m", 2, 0, 0),
        ("m + 0*exp(-m)", -800, -800, 1),
        ("m + (1-y)/2*exp(-s)", -800, -800, 1),
        ("exp(-m)*max(0, m)^2", -800, 0, 0),
        ("1/(1 + exp(-m))", -800, 0, 0),
        ("softplus(-m)", -800, 800, -1),
        ("-ln(sigmoid(m))", -80, 80, -1),
    ],
)
def test_slopes_derived_by_hand(text, m, penalty, slope):
    assert at_margin(text, m) == pytest.approx((penalty, slope))


@pytest.mark.parametrize(
    ("text", "m"),
    [
        ("ln(m)", -1),
        ("m/0", 1),
        ("m^0.5", -1),
        ("max(0, sqrt(m))", -1),
        ("exp(-m)", -800),
        ("ln(1 + exp(-m))", -800),
        ("exp(m)*exp(-m)", -800),
    ],
)
def test_undefined_values_are_not_disguised(text, m):
    assert not np.isfinite(at_margin(text, m)).any()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_against_finite_differences(name):
    cost, step = FormulaCost(f"{name}(m/4 + 1)"), 1e-6
    rise = cost.penalty(Y, SCORES + step) - cost.penalty(Y, SCORES - step)
    assert_allclose(cost.error_term(Y, SCORES), -rise / (2 * step), rtol=1e-6)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (" EXP (\n−M\t)\u00a0", "exp(-m)"),
        ("2×m·m÷π", "2*m*m/pi"),
        ("-m² + m⁻¹ + m**3", "-(m^2) + 1/m + m^3"),
        ("2m^2 + 3(1-m)(1+m) + m²y", "2*(m^2) + 3*(1-m)*(1+m) + m*m*y"),
        ("2e^{-m} + 2e-1m", "2*exp(-m) + 0.2*m"),
        ("0,5*m + ln(9 + 0,2*m)", "0.5*m + ln(9 + 0.2*m)"),
        ("máx(0; 1-0,5*m)", "max(0, 1 - 0.5*m)"),
        ("max(0,5*m)", "max(0, 5*m)"),
        ("0,5*max(0,1-m)", "0.5*max(0, 1-m)"),
        ("max(1, exp(0,5*m))", "max(1, exp(0.5*m))"),
    ],
)
def test_other_spellings(typed, plain):
    assert FormulaCost(typed).formula == typed
    assert_allclose(FormulaCost(typed).penalty(Y, SCORES), FormulaCost(plain).penalty(Y, SCORES))


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("«»", "empty"),
        ("«y + 2»", "cannot train"),
        ("σ(−m)²·m^2 + «x»", "“x” at character 14 is unknown"),
        ("«open»(m)", "functions max, min"),
        ("«_»_import__", "cannot be part"),
        ("m«.»real", "cannot be part"),
        ("m«\x00»", "U+0000"),
        ("«Σ»(m)", "cannot be part"),
        ("«|»m|", "abs"),
        ("1 - «ys»", "y*s"),
        ("m «**» ", "missing after"),
        ("m + «*» 2", "missing before"),
        ("exp(«)»", "missing before"),
        ("m «2»", "operator"),
        ("exp«(»-m", "never closed"),
        ("«[»m)", "never closed"),
        ("m«)»", "never opened"),
        ("«exp» m", "brackets"),
        ("«log»(m, 2)", "one argument"),
        ("«max»(m)", "two arguments"),
        ("m«,» 2", "only in max and min"),
        ("m²«^»2", "brackets"),
        ("«e»(-m)", "power"),
        ("1/2«m»", "multiplies"),
        ("e^-2«m»", "multiplies"),
        ("max(0, 1-0«,»5*m)", "decimals"),
        ("max(0,1-0«,»5*m)", "decimals"),
        ("max(0«,»5, m)", "decimals"),
        ("max(0; 1«,» m)", "“;”"),
        ("«1,000»*m", "thousands"),
        ("log(1+m^«2,2»)", "base"),
        ("m*«1e999»", "between"),
        ("m*«1e-999»", "between"),
        ("m + «9^9^9»", "too large"),
        ("m + «1/0»", "undefined"),
        ("m + «ln(-1)»", "undefined"),
        ("(" * MAX_DEPTH + "«(»m" + ")" * (MAX_DEPTH + 1), "nested"),
        ("m^" * MAX_DEPTH + "m«^»m", "nested"),
        ("m" * MAX_LENGTH + "«+1»", "longer"),
    ],
)
def test_points_at_the_mistake(marked, cause):
    before, mistake, after = re.split("[«»]", marked)
    with pytest.raises(FormulaError, match=re.escape(cause)) as caught:
        FormulaCost(before + mistake + after)
    assert (caught.value.start, caught.value.end) == (len(before), len(before + mistake))


@pytest.mark.parametrize(
    "text",
    ["(" * MAX_DEPTH + "m" + ")" * MAX_DEPTH, "m " * (MAX_LENGTH // 2), "-" * 298 + "m"],
    ids=["deep", "long", "signs"],
)
def test_formulas_at_the_limits_work(text):
    assert at_margin(text, 1)[0] == 1


@pytest.mark.parametrize("text", ["s", "m", "s^2", "y + s"])
@pytest.mark.parametrize(
    ("y", "score"),
    [(Y, np.ones((3, 2))), (Y, SCORES), (1, 2), (Y[:0], Y[:0]), (np.array([1]), np.array([2]))],
)
def test_results_are_new_float_arrays_of_the_broadcast_shape(text, y, score):
    cost = FormulaCost(text)
    for result in cost.penalty(y, score), cost.error_term(y, score):
        assert isinstance(result, np.ndarray)
        assert (result.shape, result.dtype) == (np.broadcast(y, score).shape, float)
        assert not np.shares_memory(result, score)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_costs_and_errors_can_be_copied(duplicate):
    cost = FormulaCost("max(0, 1−m)²")
    assert duplicate(cost).formula == cost.formula
    assert_array_equal(duplicate(cost).error_term(Y, SCORES), cost.error_term(Y, SCORES))
    error = FormulaError(cost.title, 1, 2)
    assert vars(duplicate(error)) == vars(error)


def test_the_manual_lists_every_function_and_example():
    manual = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text(encoding="utf-8")
    for entry in *FUNCTIONS, *EXTREMES, *(text for _, text in EXAMPLES):
        assert f"`{entry}`" in manual


def formulas(*shapes):
    def grow(parts):
        return st.builds(str.format, st.sampled_from(shapes), parts, parts)

    leaves = st.sampled_from(["m", "s", "y", "0", "0.5", "2"])
    return st.recursive(leaves, grow, max_leaves=6).map("s + {}".format)


SMOOTH = ["{} + {}", "{} - {}", "{}*{}", "-{}", "({})/(2 + ({})**2)", "tanh({})", "exp(tanh({}))"]
SMOOTH += ["log(1 + ({})**2)", "sqrt(1 + ({})**2)", "(2 + tanh({}))**tanh({})"]


@quick
@given(formulas(*SMOOTH))
def test_generated_formulas_match_numpy_and_finite_differences(text):
    def reference(s):
        names = {name: getattr(np, name) for name in ("tanh", "exp", "log", "sqrt")}
        return eval(text, {**names, "m": Y * s, "y": Y, "s": s}) + 0 * Y

    cost, step = FormulaCost(text), 1e-6
    slope = (reference(SCORES + step) - reference(SCORES - step)) / (2 * step)
    assert_allclose(cost.penalty(Y, SCORES), reference(SCORES), atol=1e-12)
    assert_allclose(cost.error_term(Y, SCORES), -slope, rtol=1e-5, atol=1e-6)


PIECES = [*FUNCTIONS, *EXTREMES, *"mmsye019.,;+-*/^()()[]²⁻σ− \n", "max(", "exp(", "0,5"]
ROUGH = ["{}/{}", "({})^({})", "{}*{}", "{}-{}", "max({}, {})", "min({};{})"]
ROUGH += [name + "({})" for name in FUNCTIONS]


@settings(quick, max_examples=400)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | formulas(*ROUGH))
@example("\ud800")
@example("m^٣")
@example("m" + "⁹" * 200)
@example("(" * MAX_LENGTH)
@pytest.mark.slow
def test_any_text_is_refused_with_a_place_or_evaluates_quietly(text):
    try:
        cost = FormulaCost(text)
    except FormulaError as error:
        assert 0 <= error.start <= error.end <= len(text)
        assert str(error).endswith(".")
        assert str(error).isprintable()
        return
    scores = np.array([-np.inf, -1e300, -800, -1, 0, 1e-300, 1, 800, np.nan])[:, None]
    penalty, error_term = cost.penalty(Y, scores), cost.error_term(Y, scores)
    assert penalty.shape == error_term.shape == (len(scores), len(Y))
    assert not np.isfinite(error_term[~np.isfinite(penalty)]).any()
