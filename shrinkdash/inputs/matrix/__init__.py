"""From a genes × samples matrix and two groups of its samples to a study."""

from shrinkdash.inputs.matrix.columns import sample_columns
from shrinkdash.inputs.matrix.compare import compare_groups
from shrinkdash.inputs.matrix.groups import groupings

__all__ = ["compare_groups", "groupings", "sample_columns"]
