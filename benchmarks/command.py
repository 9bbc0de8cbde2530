"""The whole `shrinkdash fit` process, beside whole Python processes that do less."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import shrinkdash
from benchmarks.inputs import Row, make_z, write_table

_COPY = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.argv[2], index=False)"


def run_python(*arguments: object) -> tuple[float, int]:
    """The seconds that a process takes, and its peak memory in bytes (on Linux)."""
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - started, usage.ru_maxrss * 1024


def measure() -> list[Row | tuple[str, float, float, str]]:
    compileall.compile_dir(Path(shrinkdash.__file__).parent, quiet=1)  # as pip does on installing
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.csv")

        def fastest(repeats: int, *arguments: object) -> tuple[float, int]:
            runs = []
            for _ in range(repeats):
                runs.append(run_python(*arguments))
                out.unlink(missing_ok=True)
            return min(runs)

        def ours(rows: int, repeats: int) -> tuple[Path, float, int]:
            path = Path(folder, f"{rows}.csv")
            # A child starts with its parent's peak memory, so this process must stay small.
            run_python("-m", __name__, path, rows)
            return path, *fastest(repeats, "-m", "shrinkdash", "fit", path, "--out", out)

        small, importing = ours(6000, 7)[1], fastest(7, "-c", "import pandas, scipy.special")[0]
        path, million, _ = ours(1_000_000, 3)
        copying = fastest(3, "-c", _COPY, path, out)[0]
        path, large, peak = ours(10_000_000, 2)
        return [
            ("6,000 rows to CSV, against importing pandas and scipy.special", small, importing),
            ("10⁶ rows × 8 columns to CSV, against pandas's read_csv and to_csv", million, copying),
            ("10⁷ rows, against our own 10⁶", large, million),
            ("Peak memory at 10⁷ rows, against the file's size", peak / 1e9, path.stat().st_size / 1e9, "GB"),
        ]


if __name__ == "__main__":
    write_table(Path(sys.argv[1]), make_z("sparse", int(sys.argv[2])))
