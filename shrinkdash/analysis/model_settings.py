"""Which priors to fit, and with which options. The options are gathered from the priors that declare them."""

from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, TypeVar

from shrinkdash.common.options import flag, option
from shrinkdash.model.prior import Prior
from shrinkdash.model.priors import PRIORS
from shrinkdash.refusal import Refusal

NULLS = {"theoretical": "As the p-values assume", "empirical": "Estimated from the data"}

_Class = TypeVar("_Class", bound=type)


def settings_of(key: str) -> tuple[str, ...]:
    """The fields of `Model` that this prior takes."""
    prior = PRIORS[key]
    return (*(each.name for each in fields(prior)), *(f"{key}_{name}" for name in prior.separate_options))


def _with_priors_options(settings: _Class) -> _Class:
    """Priors whose options have one name share a field. A separate option is one more field, `<key>_<name>`."""
    gathered: dict[str, tuple[Any, Any]] = {}
    for key, prior in PRIORS.items():
        for each in sorted(fields(prior), key=lambda each: each.kw_only is True):
            gathered.setdefault(each.name, (each.type, field(default=each.default, metadata=each.metadata)))
            if each.name in prior.separate_options:
                shared = each.metadata["option"]
                text = f"in place of {flag(each.name)}, for {prior.name}"
                parsing = {"metavar": each.name.upper(), **shared.parsing}
                own = replace(shared, text=text, label=f"{shared.label} ({prior.label})", parsing=parsing)
                optional = each.type | None  # type: ignore[operator]
                gathered[f"{key}_{each.name}"] = (optional, field(default=None, metadata={"option": own}))
    first, *rest = settings.__annotations__.items()
    settings.__annotations__ = dict([first, *((name, kind) for name, (kind, _) in gathered.items()), *rest])
    for name, (_, declared) in gathered.items():
        setattr(settings, name, declared)
    return settings


@dataclass(frozen=True)
@_with_priors_options
class Model:
    priors: tuple[str, ...] = option(
        ("student_t", "horseshoe"),
        "the priors to fit",
        label="Priors",
        nargs="+",
        choices={key: prior.label for key, prior in PRIORS.items()},
    )
    null: str = option(
        "theoretical",
        "take the null as N(0, 1), or estimate it from the bulk",
        label="The null",
        hint="Estimating it allows for miscalibrated p-values, but also discounts real signal that is widespread.",
        choices=NULLS,
    )

    if TYPE_CHECKING:  # a type checker cannot see the gathered fields

        def __init__(self, *values: Any, **named: Any) -> None: ...

        def __getattr__(self, name: str) -> Any: ...

    def __post_init__(self) -> None:
        if not self.priors or not set(self.priors) <= set(PRIORS):
            raise Refusal("Choose at least one prior.", setting="priors", flags=f"They are {', '.join(PRIORS)}.")
        if self.null not in NULLS:
            raise Refusal(f"The null must be {' or '.join(NULLS)}.", setting="null")
        # The registry's order fixes the order of the columns.
        object.__setattr__(self, "priors", tuple(key for key in PRIORS if key in self.priors))
        for key in self.priors:
            self.prior(key)

    def prior(self, key: str) -> Prior:
        kind = PRIORS[key]
        shared = {each.name: getattr(self, each.name) for each in fields(kind)}
        own = {name: value for name in kind.separate_options if (value := getattr(self, f"{key}_{name}")) is not None}
        return kind(**shared | own)

    @property
    def idle(self) -> dict[str, tuple[str, ...]]:
        """The settings that no chosen prior takes, each with the keys of the priors that would."""
        takers = {each.name: tuple(key for key in PRIORS if each.name in settings_of(key)) for each in fields(self)}
        return {name: keys for name, keys in takers.items() if keys and not set(keys) & set(self.priors)}
