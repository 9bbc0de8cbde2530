"""A design after one change to its groups. Groups keep the file's names in it, so that changes can be undone."""

from collections.abc import Sequence
from dataclasses import replace

from shrinkdash.expression.annotations import label
from shrinkdash.expression.experiment import Experiment
from shrinkdash.inputs.design import NO_ADJUSTMENT, Design
from shrinkdash.refusal import Refusal


def renamed(experiment: Experiment, group: str, name: str) -> Design:
    """An empty name gives the file's back."""
    new_names = experiment.grouping.new_names
    name = " ".join(name.split()) or _original(experiment, group)
    if label(name) in (label(other) for other in new_names.values() if other != group):
        raise Refusal(f"Another group is called {name!r} already.", setting="rename")
    names = {old: name if new == group else new for old, new in new_names.items()}
    case, control, *others = (_original(experiment, fitted) for fitted in experiment.grouping.fitted)
    return replace(
        _with_moves(experiment, experiment.grouping.moved),
        groups=(case, control),
        other_groups=tuple(others),
        rename=tuple(f"{old}={new}" for old, new in names.items() if old != new),
    )


def moved(experiment: Experiment, group: str, samples: Sequence[str]) -> Design:
    """With just these samples moved into the group."""
    others = {sample: to for sample, to in experiment.grouping.moved.items() if to != group}
    return _with_moves(experiment, others | dict.fromkeys(samples, group))


def adjusted(experiment: Experiment, name: str, is_wanted: bool) -> Design:
    others = [covariate.name for covariate in experiment.wanted if covariate.name != name]
    names = (*others, name) if is_wanted else tuple(others)
    is_default = set(names) == {one.name for one in experiment.annotations.values() if one.is_by_default}
    return replace(experiment.design, adjust=None if is_default else names or NO_ADJUSTMENT)


def _with_moves(experiment: Experiment, moves: dict[str, str]) -> Design:
    real = {sample: group for sample, group in moves.items() if experiment.grouping.given.get(sample) != group}
    return replace(experiment.design, move=tuple(f"{name}={_original(experiment, to)}" for name, to in real.items()))


def _original(experiment: Experiment, group: str) -> str:
    return next(old for old, new in experiment.grouping.new_names.items() if new == group)
