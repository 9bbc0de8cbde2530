"""Settings declared once, as dataclass fields from which the command line makes its flags."""

from dataclasses import field
from typing import Any


def option(default: Any, text: str, **argparse_settings: Any) -> Any:
    """A field whose flag is its name with hyphens; `argparse_settings` go to `add_argument`."""
    return field(default=default, metadata={"help": text, **argparse_settings})
