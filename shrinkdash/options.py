"""Settings declared once, as dataclass fields from which the command line makes its flags."""

from argparse import ArgumentParser, Namespace
from collections.abc import Container
from dataclasses import field, fields
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Settings = TypeVar("Settings", bound="DataclassInstance")


def option(default: Any, text: str, **argparse_settings: Any) -> Any:
    """A field whose flag is its name with hyphens; `argparse_settings` go to `add_argument`."""
    return field(default=default, metadata={"help": text, **argparse_settings})


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_flags(parser: ArgumentParser, settings: type, title: str) -> None:
    group = parser.add_argument_group(title)
    for setting in fields(settings):
        details = dict(setting.metadata)
        if setting.default not in (None, ()):
            shown = " ".join(map(str, setting.default)) if isinstance(setting.default, tuple) else setting.default
            details["help"] += f" (default: {shown})"
        group.add_argument(flag(setting.name), **details)


def from_flags(settings: type[Settings], parsed: Namespace) -> Settings:
    given = {setting.name: getattr(parsed, setting.name) for setting in fields(settings)}
    return settings(**{name: tuple(v) if isinstance(v, list) else v for name, v in given.items() if v is not None})


def to_flags(settings: Any, without: Container[str] = ()) -> list[str]:
    """The arguments that give these settings again. Defaults are left out."""
    arguments: list[str] = []
    for setting in fields(settings):
        name, value = flag(setting.name), getattr(settings, setting.name)
        if value == setting.default or setting.name in without:
            continue
        if "nargs" in setting.metadata:
            # A leading space, which the reader of the name ignores, stops "-dox" being taken for a flag.
            arguments += [name, *(f" {item}" if str(item).startswith("-") else str(item) for item in value)]
        else:
            for item in map(str, value if isinstance(value, tuple) else [value]):
                arguments += [f"{name}={item}"] if item.startswith("-") else [name, item]
    return arguments
