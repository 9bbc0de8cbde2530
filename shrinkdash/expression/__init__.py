"""From a genes × samples matrix and a design to a study: one linear model, from which each contrast is cheap."""

from shrinkdash.expression.annotations import Annotations, read_annotations
from shrinkdash.expression.experiment import Experiment, set_up
from shrinkdash.expression.groups import Groups, groupings
from shrinkdash.expression.linear_model import Contrast, LinearModel, TTests
from shrinkdash.expression.matrix import Matrix, read_matrix
from shrinkdash.expression.study import contrast_study, fit_contrast
from shrinkdash.expression.terms import Terms

__all__ = [
    "Annotations",
    "Contrast",
    "Experiment",
    "Groups",
    "LinearModel",
    "Matrix",
    "TTests",
    "Terms",
    "contrast_study",
    "fit_contrast",
    "groupings",
    "read_annotations",
    "read_matrix",
    "set_up",
]
