"""Writing files so that a failure or an interruption leaves everything as it was."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from shrinkdash.refusal import Refusal

Writer = Callable[[BinaryIO], object]


def writer(make: Callable[[], bytes]) -> Writer:
    """For a file that is made whole in memory, when its turn comes."""
    return lambda sink: sink.write(make())


def check_targets(targets: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    kept, seen = [path for path in inputs if path.exists()], set()
    for named in targets:
        target = _real(named)
        if target.exists() and any(target.samefile(path) for path in kept):
            raise Refusal(f"Writing {named} would overwrite the input. Give the output another name.")
        if target.exists() and not target.is_file():
            raise Refusal(f"{named} is a folder or a device. Give the output a file's name.")
        if target in seen:
            raise Refusal(f"Two outputs are both named {named}. Give each its own name.")
        seen.add(target)
    if both := seen & {folder for target in seen for folder in target.parents}:
        raise Refusal(f"{both.pop().name} is named as both a file and a folder. Give each output its own name.")


def _real(path: Path) -> Path:
    """Where a file of this name would be written. The check and the writing must agree on it."""
    target = Path(os.path.realpath(path))
    # realpath gives up at a loop, and leaves the links that follow it as they are.
    if any(part.is_symlink() for part in (target, *target.parents)):
        raise Refusal(f"{path} goes through a loop of symbolic links. Give the output another name.")
    return target


def write_all(writers: Mapping[Path, Writer]) -> None:
    """Every file is finished under a hidden name before any takes its real one."""
    drafts: dict[Path, Path] = {}
    try:
        for path, write in writers.items():
            target = _real(path)
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts[target] = target.with_name(f".shrinkdash-{secrets.token_hex(6)}.part")
                with drafts[target].open("xb") as sink:
                    if target.exists():
                        shutil.copymode(target, drafts[target])
                    write(sink)
            except OSError as error:
                raise Refusal(f"Could not write {path}: {error.strerror or error}.") from error
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            with suppress(OSError):  # it was renamed, or never made
                draft.unlink()
