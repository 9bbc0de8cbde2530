"""From a genes × samples matrix and two groups of its samples to a study."""

from shrinkdash.expression.columns import sample_columns
from shrinkdash.expression.compare import compare_groups
from shrinkdash.expression.groups import groupings

__all__ = ["compare_groups", "groupings", "sample_columns"]
