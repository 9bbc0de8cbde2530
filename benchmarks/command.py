"""The whole `shrinkdash fit` process, beside whole Python processes that do less, and beside release 0.1.0."""

import compileall
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import shrinkdash
from benchmarks.inputs import Row, make_z, write_table

RELEASED = "d520311"

_COPY = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.argv[2], index=False)"
_ROOT = Path(shrinkdash.__file__).parents[1]

Cost = tuple[float, int]  # seconds, and peak memory in bytes (on Linux)
Command = tuple[Path, tuple[object, ...]]  # the folder whose code is run, and Python's arguments


def run_python(*arguments: object, folder: Path | None = None) -> Cost:
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=quiet, stderr=quiet, cwd=folder) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - started, usage.ru_maxrss * 1024


def _released(folder: Path) -> Path | None:
    """None without git, the history, or the Excel writer of that release."""
    if not (shutil.which("git") and importlib.util.find_spec("xlsxwriter")):
        return None
    archive, tree = folder / "released.zip", folder / "released"
    if subprocess.run(["git", "archive", "-o", archive, RELEASED], cwd=_ROOT, capture_output=True).returncode:
        return None
    shutil.unpack_archive(archive, tree)
    return tree


def _fastest(repeats: int, out: Path, commands: list[Command]) -> list[Cost]:
    """They take turns, so that a busy spell slows all alike. None has an earlier run's files in `out` to replace."""

    def run(folder: Path, arguments: tuple[object, ...]) -> Cost:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        return run_python(*arguments, folder=folder)

    rounds = [[run(*command) for command in commands] for _ in range(repeats)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def measure() -> list[Row | tuple[str, float, float, str]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        out, released = folder / "out", _released(folder)
        trees = [_ROOT, released] if released else [_ROOT]
        for tree in trees:
            compileall.compile_dir(tree / "shrinkdash", quiet=1)  # as pip does on installing

        def table(rows: int) -> Path:
            if not (path := folder / f"{rows}.csv").exists():
                # A child starts with its parent's peak memory, so this process must stay small.
                run_python("-m", __name__, path, rows)
            return path

        def fits(rows: int, flag: str = "--out", target: str = "results.csv") -> list[Command]:
            return [(tree, ("-m", "shrinkdash", "fit", table(rows), flag, out / target)) for tree in trees]

        importing, *small = _fastest(9, out, [(_ROOT, ("-c", "import pandas, scipy.special")), *fits(6000)])
        copying, *million = _fastest(3, out, [(_ROOT, ("-c", _COPY, table(10**6), out / "copy.csv")), *fits(10**6)])
        ((large, peak),) = _fastest(2, out, fits(10**7)[:1])
        rows: list[Row | tuple[str, float, float, str]] = [
            ("6,000 rows to CSV, against importing pandas and scipy.special", small[0][0], importing[0]),
            ("10⁶ rows × 8 columns to CSV, against pandas's read_csv and to_csv", million[0][0], copying[0]),
            ("10⁷ rows, against our own 10⁶", large, million[0][0]),
            ("Peak memory at 10⁷ rows, against the file's size", peak / 1e9, table(10**7).stat().st_size / 1e9, "GB"),
        ]
        if released:
            beside = {
                "6,000 rows to CSV": small,
                "10⁶ rows × 8 columns to CSV": million,
                "55,000 rows to Excel": _fastest(2, out, fits(55_000, "--out", "results.xlsx")),
                "55,000 rows with --figures": _fastest(2, out, fits(55_000, "--figures", "figures")),
            }
            rows += [(f"{work}, against {RELEASED}", ours[0], theirs[0]) for work, (ours, theirs) in beside.items()]
        return rows


if __name__ == "__main__":
    write_table(Path(sys.argv[1]), make_z("sparse", int(sys.argv[2])))
