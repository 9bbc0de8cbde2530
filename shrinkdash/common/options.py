"""Settings declared once, as dataclass fields. The flag, the dashboard's control and the saved form all follow."""

from argparse import ArgumentParser, Namespace
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar

from shrinkdash.common.text import encodable

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Settings = TypeVar("Settings", bound="DataclassInstance")


@dataclass(frozen=True)
class Option:
    text: str  # for --help
    label: str = ""  # of its control
    hint: str = ""  # the control's tooltip, in a biologist's words
    choices: Mapping[str, str] | None = None  # each value with its label
    limits: tuple[float | None, float | None] = (None, None)  # the control's; the settings' own check has the last word
    step: float | None = None
    percent: bool = False  # a share, which its control shows in percent
    aliases: tuple[str, ...] = ()  # other spellings of the flag
    parsing: Mapping[str, Any] = field(default_factory=dict)  # for `add_argument`


def option(
    default: Any,
    text: str,
    *,
    label: str = "",
    hint: str = "",
    choices: Mapping[str, str] | Sequence[str] | None = None,
    limits: tuple[float | None, float | None] = (None, None),
    step: float | None = None,
    percent: bool = False,
    aliases: tuple[str, ...] = (),
    **parsing: Any,
) -> Any:
    """A field whose flag is its name with hyphens. A default of False makes a switch."""
    if choices is not None and not isinstance(choices, Mapping):
        choices = {choice: choice for choice in choices}
    declared = Option(text, label, hint, choices, limits, step, percent, aliases, parsing)
    return field(default=default, metadata={"option": declared})


def options_of(settings: Any) -> dict[str, Option]:
    """Of a settings class or of one of its instances."""
    return {setting.name: setting.metadata["option"] for setting in fields(settings)}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_flags(parser: ArgumentParser, settings: type, title: str, without: Container[str] = ()) -> None:
    group = parser.add_argument_group(title)
    for setting in fields(settings):
        if setting.name in without:
            continue
        declared: Option = setting.metadata["option"]
        details = {"help": declared.text.replace("%", "%%"), **declared.parsing}
        if declared.choices is not None:
            details["choices"] = tuple(declared.choices)
        if setting.default is False:
            details["action"] = "store_true"
        elif setting.default not in (None, (), ""):
            shown = " ".join(map(str, setting.default)) if isinstance(setting.default, tuple) else setting.default
            details["help"] += f" (default: {shown})"
        group.add_argument(flag(setting.name), *declared.aliases, default=None, **details)


def given_flags(settings: Any, parsed: Namespace) -> dict[str, Any]:
    """The values of the flags that were typed."""
    given = {setting.name: getattr(parsed, setting.name, None) for setting in fields(settings)}
    return {name: _plain(value) for name, value in given.items() if value is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_plain, value))
    return encodable(value) if isinstance(value, str) else value


def from_flags(settings: type[Settings], parsed: Namespace) -> Settings:
    return settings(**given_flags(settings, parsed))


def to_flags(settings: Any, without: Container[str] = ()) -> list[str]:
    """The arguments that give these settings again. Defaults are left out."""
    arguments: list[str] = []
    for setting in fields(settings):
        name, value = flag(setting.name), getattr(settings, setting.name)
        if value == setting.default or setting.name in without:
            continue
        if setting.default is False:
            arguments.append(name)
        elif "nargs" in setting.metadata["option"].parsing:
            # A leading space, which the reader of the name ignores, stops "-dox" being taken for a flag.
            arguments += [name, *(f" {item}" if str(item).startswith("-") else str(item) for item in value)]
        else:
            for item in map(str, value if isinstance(value, tuple) else [value]):
                arguments += [f"{name}={item}"] if item.startswith("-") else [name, item]
    return arguments
