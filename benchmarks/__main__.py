"""`python -m benchmarks [PART ...]` prints Markdown tables. A peer that is not installed leaves its rows out."""

import argparse
import importlib
import subprocess
import sys

SPEED = ("engine", "samplers", "simulation", "reading", "matrix", "genes", "joint", "gene_sets", "replication")
WHOLE_PRODUCT = ("command", "dashboard", "lab_server", "features")
ERROR_RATES = ("null_splits", "sample_checks", "joint_real", "null_sets")  # on real samples, which come from R packages
PARTS = SPEED + WHOLE_PRODUCT + ERROR_RATES


def _compared(label: str, ours: float, theirs: float, unit: str = "s") -> list[str]:
    ratio = f"{ours / theirs:.3g}×" if theirs < 20 * ours else f"{theirs / ours:,.0f}× faster"
    return [
        label,
        *(f"{1000 * x:.3g} ms" if unit == "s" and x < 1 else f"{x:.3g} {unit}" for x in (ours, theirs)),
        ratio,
    ]


def _show(part: str) -> None:
    result = importlib.import_module(f"benchmarks.{part}").measure()
    if isinstance(result, list):
        header, rows = ["Work", "Ours", "Yardstick", "Ratio"], [_compared(*row) for row in result]
    else:
        header, rows = ["Work", *result.columns], [list(row) for row in result.itertuples()]
    print(
        f"\n### {part}\n", *("| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows]), sep="\n"
    )


parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")
if len(parts) == 1:
    _show(parts[0])
else:  # each in its own process, so that none inherits another's memory
    sys.exit(max(subprocess.run([sys.executable, "-m", "benchmarks", part], check=False).returncode for part in parts))
