"""Two halves of a design's samples, each a small copy of the whole."""

import numpy as np

from shrinkdash.common.arrays import Ints
from shrinkdash.expression.terms import Terms, codes


class Splitter:
    """An individual's samples stay together. So does a pair, or a batch too small to have both groups in each half."""

    def __init__(self, terms: Terms, compared: Ints) -> None:
        in_group = np.eye(len(terms.groups), dtype=np.intp)[terms.group]
        self._cluster = terms.individual.copy()
        batch = terms.strata.copy()
        for stratum in np.unique(terms.strata):
            within = terms.strata == stratum
            if in_group[within][:, compared].sum(axis=0).min() < 2:
                self._cluster[np.isin(self._cluster, self._cluster[within])] = self._cluster[within].min()
                batch[within] = -1
        self._cluster = codes(self._cluster)
        members = np.eye(self._cluster.max() + 1, dtype=np.intp)[self._cluster].T
        # Clusters of one kind have the same number from each group, and are in the same batch.
        self._kind = codes(np.column_stack([members @ in_group, batch[members.argmax(axis=1)]]))

    def draw(self, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """The clusters of each kind are shuffled and dealt out in turn."""
        order = np.lexsort([rng.random(len(self._kind)), self._kind])
        is_first = np.isin(self._cluster, order[rng.integers(2) :: 2])
        return np.flatnonzero(is_first), np.flatnonzero(~is_first)
