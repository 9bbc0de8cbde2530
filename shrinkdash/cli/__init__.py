"""The `shrinkdash` command. Each subcommand is imported only when it runs, to keep start-up short."""

import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from types import ModuleType

from shrinkdash import __version__
from shrinkdash.common.text import printable
from shrinkdash.refusal import NO_MEMORY, Refusal

_SUBCOMMANDS = ("fit", "compare", "simulate")
_USAGE = """\
usage: shrinkdash [STREAMLIT FLAGS]                  open the dashboard, e.g. with --server.port 8600
       shrinkdash fit FILE --out results.csv          fit a table and write the results
       shrinkdash compare FILE ... --out joint.csv    fit several comparisons together
       shrinkdash simulate                            run the paper's simulation studies

Add --help after a command for its flags."""


def _load(subcommand: str) -> ModuleType:
    """Imports make many objects and no garbage. Not searching them saves a fifth of a small fit's time."""
    gc.disable()
    try:
        return importlib.import_module(f"shrinkdash.cli.{subcommand}")
    finally:
        gc.freeze()
        gc.enable()


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    first = words[0] if words else "--"
    if first in ("-h", "--help", "--version"):
        print(f"shrinkdash {__version__}" if first == "--version" else _USAGE)
        return 0
    if first.startswith("--"):
        return _load("dashboard").run(words)
    if first not in _SUBCOMMANDS:
        print(f"shrinkdash has no command {printable(first)!r}.\n{_USAGE}", file=sys.stderr)
        return 2

    # As common/threads.py does for the dashboard. Before numpy loads, it costs nothing and no idle thread starts.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe has no τ
    # As an exception, a request to stop lets unfinished files be removed.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:  # as under nohup
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        return _load(first).run(words[1:])
    except Refusal as refusal:
        problem, status = str(refusal), 2
    except OSError as error:
        problem, status = f"{error.strerror or error}" + (f": {error.filename}" if error.filename else ""), 2
    except MemoryError:
        problem, status = NO_MEMORY, 2
    except KeyboardInterrupt:
        problem, status = "Stopped. No unfinished file was left.", 130
    print(f"shrinkdash: {printable(problem)}", file=sys.stderr)
    return status
