"""Whatever comes in, out comes a sound study or a refusal. SHRINKDASH_FUZZ_CASES runs more cases."""

import csv
import io
import os
import random

import numpy as np
import pytest

from shrinkdash.analysis import Source, analyse
from shrinkdash.exports.tables import write_table
from shrinkdash.inputs import Reading, build_study, guess, read_table
from shrinkdash.inputs.reading import EFFECT_SCALES, STATISTICS
from shrinkdash.refusal import Refusal
from shrinkdash.workspace.output import Output
from tests.inputs import array_files
from tests.inputs.saved_files import OLD_WORKBOOK, SAVED, with_changed_sheet

CASES = int(os.environ.get("SHRINKDASH_FUZZ_CASES", "120"))
NAMES = ("gene", "ID", "p", "padj", "t", "z", "stat", "logFC", "FC", "OR", "SE", "df", "group", "contrast", "", "none")
NAMES += ("-log10(p)", "p_A", "logFC_A", "p_B", "neg|p-value", "pos|p-value", "direction", "#x", "column 1")
ODD = ("", " ", "NA", "0", "1", "-0", "Inf", "-inf", "1e-400", "1e999", "1e308", "5e-324", "<0.001", "<0", "ns", "up")
ODD += ("down", '"', "\x00", "é", "#", "1,5", "a", "b", "Total", "1e-" + "9" * 400, "\n", "٣", "-2.5")


def noise(rng):
    return (
        rng.randbytes(rng.randrange(40))
        if rng.random() < 0.5
        else "".join(rng.choices([*ODD, *",;\t\r"], k=9)).encode()
    )


def damaged(rng):
    form = rng.choice(list(SAVED.values()))
    content = bytearray(form.encode()[: rng.randrange(2000)] if isinstance(form, str) else form)
    for _ in range(rng.randrange(1, 4)):
        at = rng.randrange(len(content) + 1)
        content[at : at + rng.randrange(4)] = noise(rng)[: rng.randrange(4)]
    return bytes(content)


def odd_table(rng):
    names = rng.choices(NAMES, k=rng.randrange(1, 6))
    oddness = rng.choice([0.02, 0.3, 1])
    kinds = [rng.choice([rng.random, rng.random, rng.gauss, lambda: rng.choice("abc")]) for _ in names]
    pool = rng.sample(ODD, 3)
    rows = [
        [rng.choice(pool) if rng.random() < oddness else str(kind()) for kind in kinds]
        for _ in range(rng.choice([1, 3, 30]))
    ]
    return "\n".join(map(rng.choice(",\t;").join, [names, *rows])).encode()


def odd_reading(rng, columns):
    offers = {"statistic": list(STATISTICS), "effect_scale": list(EFFECT_SCALES), "df": [0.01, 5, 1e9]}
    offers |= {"total_tests": [1, 30, 1000], "contrast": ["a", "A"]}
    offers |= {f"{role}_column": [*columns, "none"] for role in ("id", "statistic", "effect", "se", "sign")}
    return Reading(**{name: rng.choice(values) for name, values in offers.items() if rng.random() < 0.15})


@pytest.mark.parametrize("make", [noise, damaged, odd_table])
def test_any_bytes_give_a_study_or_a_refusal(make):
    for seed in range(CASES):
        rng = random.Random(seed)
        try:
            table = read_table(make(rng), "any")
        except Refusal as refusal:
            assert refusal.cause.endswith(".")
            continue
        for reading in (Reading(), odd_reading(rng, table.cells)):
            guessed = guess(table, reading).reading
            try:
                study = build_study(guess(table, reading))
            except Refusal as refusal:
                assert refusal.cause.endswith(".")
                continue
            used = ~np.isnan(study.z)
            assert 0 < used.sum() <= study.total_tests
            assert np.all(np.abs(study.z[used]) <= 1e150)
            assert all(study.notes[~used])
            assert len(study.ids) == len(study.rows) == len(study.z)
            np.testing.assert_array_equal(build_study(guess(table, guessed)).z, study.z)
            analysis, sink = analyse(Source(table, reading)), io.BytesIO()
            write_table(sink, analysis, Output(), "csv")
            assert len(list(csv.reader(io.StringIO(sink.getvalue().decode(), newline="")))) == len(study.z) + 1


DECLARED = [*array_files.MATRICES.values(), *array_files.PLATFORMS.values(), array_files.GCT_1_2, array_files.CLS]
DECLARED += [array_files.AFFYMETRIX, "#numeric\n#age\n1 2 3\n"]
MARKS = ("^SAMPLE = GSM1", "^DATASET = a", "^PLATFORM =", "!sample_table_begin", "!sample_table_end", "!", "^", "#")
MARKS += (
    "!series_matrix_table_end",
    "#!{Type}",
    "#!{C:",
    "[Probes]",
    "999999999999",
    "0",
    "\t",
    ",",
    '"',
    "\r",
    "\x1f",
)


def edited(rng):
    """A file in a format with rules of its own, whose lines were dropped, repeated, moved or changed."""
    lines = rng.choice(DECLARED).splitlines()
    for _ in range(rng.randrange(1, 5)):
        at = rng.randrange(min(len(lines), rng.choice([4, 20, 1000])) + 1)
        line, word = rng.choice(lines or [""]), rng.choice(MARKS + ODD)
        cut = rng.randrange(len(line) + 1)
        changed = rng.choice([[], [line], [word], [line[:cut]], [line[:cut] + word + line[cut:]]])
        lines[at : at + rng.choice([0, 1, 1, 1, 40])] = changed
    return "\n".join(lines).encode()


def with_changed_bytes(rng, content):
    changed = bytearray(content)
    for _ in range(rng.randrange(1, 6)):
        changed[rng.randrange(len(changed))] = rng.choice([0, 255, rng.randrange(256), *b'19Z<>"'])
    return bytes(changed)


def corrupted(rng):
    """A packed file of the same length, so that its reader gets past the first checks."""
    if rng.random() < 0.3:
        return with_changed_sheet(lambda xml: with_changed_bytes(rng, xml[:2000]) + xml[2000:])
    packed = [OLD_WORKBOOK.read_bytes(), *(SAVED[form] for form in ("zip", "zip of a workbook", "Parquet", "gzip"))]
    return with_changed_bytes(rng, rng.choice(packed))


def check_reading(content):
    try:
        table = read_table(content, "any")
    except Refusal as refusal:
        assert refusal.cause.endswith(".")
        return
    assert table.cells.size
    assert table.cells.columns.is_unique
    assert not table.cells.isna().any(axis=None)
    assert set(table.samples) <= set(table.cells)
    assert all(set(values) <= set(table.samples) for values in table.sample_annotations.values())


@pytest.mark.parametrize("make", [edited, corrupted])
def test_any_damage_gives_a_table_or_a_refusal(make):
    for seed in range(CASES):
        check_reading(make(random.Random(seed)))
