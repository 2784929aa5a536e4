"""Some experiments on the same points, together with the way they are being looked at."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..i18n.language import InputError, Message, current_language
from ..plumbing.limits import check_names
from ..runs import sweep
from ..runs.cost_list import COSTS, Cost
from ..runs.experiment import Experiment
from ..runs.run import Cursor
from ..runs.settings import Number, Setting
from ..usercode.user_code import UserClass
from ..verdicts.bound import is_one_point_perceptron
from .colours import COLOURS, colour_of, colours_along, colours_for
from .naming import names_of
from .panels import BOUNDARY, LEARNING, MISTAKES, PANELS, PENALTY, SWEEP, Measure, Panel, PanelState
from .view import View, bounds_around
from .your_line import YourLine

MOST_KEPT = 6
Reveal = Literal["never", "run", "answer"]


@dataclass(frozen=True)
class Caption:
    title: str = ""
    question: str = ""
    answer: str = ""
    notes: str = ""  # for the speaker alone


@dataclass(frozen=True)
class Attempt:
    """A student's answer to a scene, and the scene as they changed it.

    Two attempts are equal if they differ only in how that scene is being looked at.
    """

    answer: str = ""
    scene: "Scene | None" = field(default=None, compare=False)
    substance: object = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "substance", self.scene and self.scene.substance)


@dataclass(frozen=True)
class Scene:
    """Experiments that share their points and epochs, with a view and a cursor.

    A run is known by its position in `experiments`.
    """

    experiments: tuple[Experiment, ...]
    view: View
    cursor: Cursor = field(default_factory=Cursor)  # its updates are those of the chosen run
    mark: Cursor = field(default_factory=Cursor)  # where a lesson plays to
    captions: dict[str, Caption] = field(default_factory=dict)  # by language
    chosen: int = 0  # the run that the controls change
    linked: bool = False  # Compare: the runs differ by cost alone, and a change reaches them all
    colours: tuple[int, ...] = ()
    reveal: Reveal = "never"  # the beat of a lesson at which the view's hidden layers appear
    by_update: bool = False  # in a lesson, each click makes one update on the way to the mark
    swept: str = ""  # the one setting in which the runs differ; any other change reaches them all
    with_verdict: bool | None = None  # None shows the run's verdict only where there is no answer
    attempt: Attempt | None = None  # in a lesson that takes a student's answers

    def __post_init__(self) -> None:
        runs, selected = self.experiments, self.view.selected
        if not 0 <= self.chosen < len(runs):
            raise InputError(Message("The chosen run does not exist."))
        chosen = self.experiment
        shared = chosen.data, chosen.epochs, chosen.target
        if any((run.data, run.epochs, run.target) != shared for run in runs):
            raise InputError(Message("The runs of a scene share their points and their epochs."))
        if self.linked:
            names = tuple(cost.name for cost in self.costs)
            check_names(names, names)
            if not chosen.algorithm.takes_cost or any(
                replace(chosen, cost=run.cost) != run for run in runs
            ):
                raise InputError(Message("Compared costs need SGD, and share every other setting."))
        limit = COLOURS if self.linked else MOST_KEPT
        if self.swept:
            self._check_sweep()
        elif len(runs) > limit:
            raise InputError(Message("{limit} runs is the limit. Remove one first.", limit=limit))
        if selected is not None and not 0 <= selected < len(chosen.data):
            raise InputError(Message("The selected point does not exist."))
        for state in self.view.states:
            state.check(chosen)
        object.__setattr__(self, "view", self._view_suiting(chosen))
        if self.swept:
            colours = colours_along(sweep.places(self.swept_setting, self.swept_values).tolist())
        else:
            colours = colours_for(self.costs, self.colours if self.kept else ())
        object.__setattr__(self, "colours", colours)

    def _view_suiting(self, run: Experiment) -> View:
        """Return the view without the panels that cannot show that run."""
        view = self.view
        stage = tuple(name for name in view.stage if PANELS[name].suits(run))
        side = view.side if view.panel.suits(run) else LEARNING.name
        unchanged = (stage, side) == (view.stage, view.side)
        return view if unchanged else replace(view, stage=stage, side=side)

    def _check_sweep(self) -> None:
        check_names((self.swept,), sweep.sweepable(self.experiment))
        sweep.check_count(len(self.experiments))
        if self.linked or not sweep.is_sweep(self.experiments, self.swept):
            raise InputError(
                Message("The runs of a sweep differ in its setting alone, which must rise.")
            )

    @property
    def swept_setting(self) -> Setting:
        return sweep.sweepable(self.experiment)[self.swept]

    @property
    def swept_number(self) -> Number | None:
        """The swept setting, if there is one and its values are numbers."""
        setting = self.swept_setting if self.swept else None
        return setting if isinstance(setting, Number) else None

    @property
    def swept_values(self) -> list[Any]:
        return [sweep.value_of(run, self.swept) for run in self.experiments]

    @property
    def experiment(self) -> Experiment:
        return self.experiments[self.chosen]

    @property
    def colour(self) -> int:
        return self.colours[self.chosen]

    @property
    def costs(self) -> tuple[Cost, ...]:
        return tuple(run.cost for run in self.experiments)

    def colour_of(self, cost: Cost) -> int:
        """Return the colour of a cost's curve. One that is not built in has only its run's."""
        if self.swept or cost in COSTS.values() or cost not in self.costs:
            return colour_of(cost)
        return self.colours[self.costs.index(cost)]

    @property
    def user_classes(self) -> list[UserClass]:
        return list(dict.fromkeys(part for run in self.experiments for part in run.user_parts))

    @property
    def names(self) -> tuple[str, ...]:
        if self.swept:
            return tuple(map(self.swept_setting.phrase, self.swept_values))
        return names_of(self.experiments)

    @property
    def several(self) -> bool:
        """Say whether runs are being compared, even if only one is left in Compare."""
        return self.linked or len(self.experiments) > 1

    @property
    def tested(self) -> bool:
        """Say whether held-out points, and their figures, are on show."""
        return self.experiment.data.held_out is not None and self.view.shows("held-out")

    @property
    def kept(self) -> bool:
        """Say whether it holds several runs that can each be changed alone."""
        return self.several and not (self.linked or self.swept)

    @property
    def overlaid(self) -> bool:
        """Say whether all the lines share one plot. A sweep's are too many for one each."""
        return self.view.overlaid or bool(self.swept)

    def offers(self, panel: Panel[PanelState]) -> bool:
        if not panel.suits(self.experiment):
            return False
        if panel.for_several:
            return self.several and not self.swept
        return bool(self.swept) or not panel.for_sweep

    @property
    def panels(self) -> tuple[Panel[PanelState], ...]:
        """The panels on show, without the penalty panel if all the runs share one cost.

        It stays while something is set in it, and while it holds the field of a formula.
        """
        view, cost = self.view, self.experiment.cost
        one_cost = self.swept or (self.kept and len(set(self.costs)) == 1)
        in_use = cost.formula or view.of(PENALTY) != PENALTY.first_state
        if view.stage or (PENALTY.suits(self.experiment) and (in_use or not one_cost)):
            return view.panels
        telling = SWEEP if self.swept else LEARNING
        return (BOUNDARY, telling) if view.panel is telling else (BOUNDARY, telling, view.panel)

    @property
    def work(self) -> tuple[tuple[Experiment, ...], bool, str, YourLine | None]:
        """What the user has made, as opposed to how they are looking at it."""
        runs = tuple(run.for_class(int(not run.data.many_classes)) for run in self.experiments)
        return runs, self.linked, self.swept, self.view.your_line

    @property
    def measure(self) -> Measure:
        """What the learning curve plots.

        The perceptron's cost falls whenever its weights shrink, however many points are wrong, so
        its curve opens on the mistakes.
        """
        misleading = all(cost.scale_free or cost.only_measures for cost in self.costs)
        chosen = self.view.of(LEARNING).measure
        if chosen in ("norm", "updates") and not self.has_scores:
            return "mistakes"
        return chosen or ("mistakes" if misleading else "cost")

    @property
    def shows_bound(self) -> bool:
        return self.view.bound and is_one_point_perceptron(self.experiment)

    @property
    def counts_held_out(self) -> bool:
        """Say whether the confusion matrix and the ROC curve are of the held-out points."""
        return self.tested and not self.view.of(MISTAKES).on_training

    @property
    def shows_roc(self) -> bool:
        wanted = self.view.judging and self.view.of(MISTAKES).roc
        return wanted and self.has_threshold

    @property
    def has_threshold(self) -> bool:
        return self.has_scores and not self.experiment.data.many_classes

    @property
    def has_scores(self) -> bool:
        """Whether every run has weights that score the points."""
        return all(run.algorithm.has_weights(run) for run in self.experiments)

    @property
    def substance(self) -> object:
        """A student may answer with the threshold as well as with their work."""
        return self.work, self.view.of(MISTAKES).threshold

    @property
    def shows_verdict(self) -> bool:
        return not self.caption.answer if self.with_verdict is None else self.with_verdict

    @property
    def last_epoch(self) -> int:
        return max(run.last_epoch for run in self.experiments)

    @property
    def caption(self) -> Caption:
        """The caption in the user's language, or else in any that it was written in."""
        written = {code: text for code, text in self.captions.items() if text != Caption()}
        return written.get(current_language()) or next(iter(written.values()), Caption())


def scene_of(experiment: Experiment) -> Scene:
    return Scene((experiment,), View(bounds_around(experiment.data)))
