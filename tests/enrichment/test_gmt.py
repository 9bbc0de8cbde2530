"""GMT files as the format defines them, as people save them, and damaged."""

import gzip

import numpy as np
import pytest

from shrinkdash.enrichment import gmt
from shrinkdash.refusal import Refusal

CLEAN = "first\tsome, words\tA\tB\tC\nsecond\t\tC\tMARCH1\nempty\tna\n"


def read(content, name="sets.gmt"):
    sets = gmt.read_gmt(content, name)
    return {name: sets.genes.take(sets.members_of(name)).to_pylist() for name in sets.names}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN.encode()),
        ("# mine\n\n" + CLEAN.replace("\n", "\t\t\n\t\t\n")).encode(),
        CLEAN.replace("\t", '"\t" ').replace("\n", '"\n"').rstrip('"\n').encode(),
    ],
)
def test_every_way_of_saving_gives_the_same_sets(content):
    assert read(content) == {"first": ["A", "B", "C"], "second": ["C", "MARCH1"], "empty": []}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("\t", ","), "Line 1 .* has no tab"),
        ("\n" + CLEAN + "\tna\tA\n", "Line 5 .* has no name"),
        (CLEAN + "first\tna\tD\n", "Lines 1 and 4 .* both called first"),
        ("a\tA\nb\tB\n", "list no genes"),
        ("# nothing\n", "no gene sets"),
    ],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text.encode())


def test_sets_in_columns_are_not_read_as_rows():
    with pytest.raises(Refusal, match="GMX"):
        read(b"a\tb\tc\nna\tna\tna\nA\tB\tC\n", "sets.GMX")


@pytest.mark.parametrize(("limit", "most"), [("MOST_SETS", 2), ("MOST_CELLS", 7), ("MOST_BYTES", 20)])
def test_limits(limit, most, monkeypatch):
    monkeypatch.setattr(gmt, limit, most)
    with pytest.raises(Refusal, match="limit"):
        read(gzip.compress(CLEAN.encode()))


def test_any_text_is_refused_or_read_as_a_plain_split_reads_it():
    rng, accepted = np.random.default_rng(0), 0
    for _ in range(600):
        text = "".join(rng.choice([*"abcé1 ", "\t", "\t", "\t", "\n"], rng.integers(1, 40)))
        lines = [[cell.strip() for cell in line.split("\t")] for line in text.split("\n") if line.strip()]
        try:
            sets = read(text.encode())
        except Refusal:
            continue
        accepted += 1
        assert sets == {line[0]: list(filter(None, line[2:])) for line in lines}
    assert accepted > 50
