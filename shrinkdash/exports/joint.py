"""The joint results as a file."""

from typing import BinaryIO

from shrinkdash.common.arrays import Ints
from shrinkdash.exports.tables import write_rows
from shrinkdash.joint.analysis import JointAnalysis
from shrinkdash.joint.table import joint_table
from shrinkdash.wording.joint import directions, methods
from shrinkdash.wording.joint_tables import COLUMN_KEY


def write_joint(sink: BinaryIO, joint: JointAnalysis, kind: str, genes: Ints | None = None) -> None:
    """All the matched genes, unless some are given. `kind` is a key of tables.FORMATS."""
    about = {"Direction": directions(joint), "Methods": methods(joint)[0]}
    for number, (name, source) in enumerate(zip(joint.names, joint.sources, strict=True), 1):
        about[f"Comparison {number}"] = f"{name}: {source.title}, SHA-256 {source.table.sha256}"
    write_rows(sink, joint_table(joint, genes), kind, about, COLUMN_KEY)
