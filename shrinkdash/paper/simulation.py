"""Running a plan in short steps, and the table of what has run."""

import zlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from shrinkdash.common.arrays import Floats
from shrinkdash.model.fitting import fit
from shrinkdash.paper.contenders import CONTENDERS
from shrinkdash.paper.plan import Cell, Plan
from shrinkdash.paper.scores import Scores, exact_scores, outside_ball

_STEP_WORK = 12_000_000


@dataclass(frozen=True, eq=False)
class Results:
    plan: Plan
    share_done: float
    _scores: dict[tuple[Cell, str], Scores]
    _finished_plan: Plan | None

    @property
    def finished_part(self) -> "Results | None":
        """As much of a running or stopped study as is a whole study of its own, which a command can repeat."""
        if (plan := self._finished_plan) is None:
            return None
        scores = {
            (cell, key): {name: values[: plan.replications] for name, values in self._scores[cell, key].items()}
            for cell in plan.cells
            for key in plan.priors
        }
        return Results(plan, 1.0, scores, plan)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each setting and prior: each score's mean over replications, and its standard error."""
        rows = []
        for (cell, key), scores in self._scores.items():
            values = np.array(list(scores.values()))
            if (count := values.shape[1]) < 2:
                continue
            row = {"prior": key, "n": cell.n, "s": cell.s, "t": cell.t, "strength": cell.strength}
            row |= {"replications": count, "l2_minimax": cell.minimax_l2, "l1_minimax": cell.minimax_l1}
            for name, mean, sd in zip(scores, values.mean(axis=1), values.std(axis=1, ddof=1), strict=True):
                row |= {name: mean, f"{name}_se": sd / np.sqrt(count)}
            rows.append(row)
        return pd.DataFrame(rows)

    def delimited(self, separator: str = ",") -> bytes:
        return self.table.to_csv(sep=separator, index=False, float_format="%.6g").encode()


def steps(plan: Plan) -> Iterator[Results]:
    """The results so far, after each batch of replications."""
    scores: dict[tuple[Cell, str], Scores] = {}
    done, work, finished = 0, plan.work, None
    for number, cell in enumerate(plan.cells):
        batch = max(_STEP_WORK // plan.work_of_fit(cell), 1)
        for first in range(0, plan.replications, batch):
            z = np.array([cell.observe(plan.seed, one) for one in range(first, min(first + batch, plan.replications))])
            for key in plan.priors:
                rng = np.random.default_rng([plan.seed, zlib.crc32(f"{key} {cell.n} {cell.strength} {first}".encode())])
                earlier = [scores[cell, key]] if first else []
                scores[cell, key] = _joined([*earlier, *_scored(key, cell, z, plan.draws, rng)])
                done += len(z) * plan.work_of_fit(cell)
                if key == plan.priors[-1]:
                    cells, replications = divmod(first + len(z), plan.replications)
                    finished = plan.first_part(number + cells, replications)
                yield Results(plan, done / work, dict(scores), finished)


def simulate(plan: Plan) -> pd.DataFrame:
    return deque(steps(plan), maxlen=1)[0].table


def _scored(key: str, cell: Cell, z: Floats, draws: int, rng: np.random.Generator) -> Iterator[Scores]:
    contender = CONTENDERS[key]
    prior = contender.prior_for(len(z) * cell.s)
    # With τ fixed the tests are independent, so replications can share one fit.
    for values in [z.ravel()] if contender.knows_s else z:
        fitted = fit(values, prior)
        ball = {"outside_ball": outside_ball(fitted, cell, draws, rng)} if draws else {}
        yield ball | exact_scores(fitted, cell)


def _joined(parts: list[Scores]) -> Scores:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
