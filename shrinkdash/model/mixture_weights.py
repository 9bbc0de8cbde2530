"""The scales of an adaptive mixture, and the weights that make the data likeliest.

A kernel holds likelihoods as components × observations, each observation on any scale. Component 0 is the null.
"""

import math

import numpy as np

from shrinkdash.common.arrays import Floats, Ints

NULL_PSEUDO_COUNT = 9.0  # the penalty, which favours the largest share of nulls that the data allow

_NARROWEST_SD = 0.1
_MOST_STEPS = 500
_RIDGE = 1e-11  # neighbouring components are nearly collinear
_BATCH = 4096  # observations whose shares stay in the processor's cache


def halving_log_variances(largest: float) -> Floats:
    """Variances that halve from twice the largest effect's sd down to the narrowest, in rising order."""
    widest_sd = 2 * math.sqrt(largest**2 - 1) if largest > 1 else 8 * _NARROWEST_SD
    halvings = max(math.ceil(2 * math.log2(widest_sd / _NARROWEST_SD)), 0)
    return 2 * math.log(widest_sd) + math.log(2) * np.arange(-halvings, 1)


def em_weights(kernel: np.ndarray, counts: Floats, steps: int = 4) -> Floats:
    """A few cheap steps from equal weights, which bring each near its right order of size."""
    weights = np.full(len(kernel), 1 / len(kernel))
    for _ in range(steps):
        weights *= np.maximum(kernel @ (counts / (weights @ kernel)), 1e-3)
        weights[0] += NULL_PSEUDO_COUNT
        weights /= weights.sum()
    return weights


def likeliest_weights(
    kernel: np.ndarray, counts: Floats, start: Floats | None = None, least_gain: float = 1e-6
) -> Floats:
    """Maximise counts · log(w @ kernel) + penalty − total × sum(w) over w ≥ 0, whose answer sums to 1.

    Newton's steps move only the components in use and those at which the gradient peaks, so a sparse `start` keeps
    them cheap however many components there are. They stop once one gains under `least_gain` in log likelihood.
    """
    total = counts.sum() + NULL_PSEUDO_COUNT
    weights = em_weights(kernel, counts) if start is None else start.copy()
    used = np.flatnonzero(weights)
    density = _mixed(kernel, used, weights[used])
    goal = np.zeros(len(kernel))
    for _ in range(_MOST_STEPS):
        moving = weights > 0
        if start is None:
            moving[:] = True
        else:
            moving[_peaks(kernel @ (counts / density).astype(kernel.dtype) - total, moving)] = True
        used = np.flatnonzero(moving)
        now = weights[used]
        gradient, curvature = _derivatives(kernel, used, counts, density)
        gradient -= total
        gradient[0] += NULL_PSEUDO_COUNT / now[0]
        curvature[0, 0] += NULL_PSEUDO_COUNT / now[0] ** 2

        units = np.sqrt(np.abs(curvature.diagonal()) + 1)
        curvature /= units * units[:, None]
        curvature.flat[:: len(used) + 1] += _RIDGE
        pull = curvature @ (units * now) + gradient / units
        goal[used] = _nonnegative_minimum(curvature, pull, units * goal[used]) / units
        step = goal[used] - now
        gain = gradient @ step
        change, null_change = _mixed(kernel, used, step) / density, step[0] / now[0]
        length = 0.9 / max(-change.min(), -null_change, 0.9)  # no likelihood falls more than tenfold in a step
        while gain > least_gain:
            rise = counts @ np.log1p(length * change) + NULL_PSEUDO_COUNT * math.log1p(length * null_change)
            if rise - total * length * step.sum() >= 0.01 * length * gain:
                break
            length /= 2
        weights[used] = (1 - length) * now + length * goal[used]
        density *= 1 + length * change
        if gain < least_gain:
            break
    return weights / weights.sum()


def _peaks(gradient: np.ndarray, in_use: np.ndarray) -> Ints:
    """Unused components that would raise the likelihood, and faster than their unused neighbours."""
    rising = np.concatenate([[0], np.where(in_use, 0, np.maximum(gradient, 0)), [0]])
    return np.flatnonzero((rising[1:-1] > rising[:-2]) & (rising[1:-1] >= rising[2:]))


def _mixed(kernel: np.ndarray, used: Ints, weights: Floats) -> Floats:
    return np.concatenate([weights @ kernel[used, at : at + _BATCH] for at in range(0, kernel.shape[1], _BATCH)])


def _derivatives(kernel: np.ndarray, used: Ints, counts: Floats, density: Floats) -> tuple[Floats, Floats]:
    """The log likelihood's gradient, and its curvature with the sign changed."""
    gradient, curvature = np.zeros(len(used)), np.zeros((len(used), len(used)))
    for at in range(0, len(density), _BATCH):
        batch = slice(at, at + _BATCH)
        shares = kernel[used, batch] / density[batch]
        gradient += shares @ counts[batch]
        curvature += (shares if (counts[batch] == 1).all() else shares * counts[batch]) @ shares.T  # twice as fast
    return gradient, curvature


def _nonnegative_minimum(curvature: Floats, pull: Floats, x: Floats) -> Floats:
    """Minimise x·curvature·x/2 − pull·x over x ≥ 0 by the active-set method, from this x.

    scipy's `nnls` cannot start from the last answer, and importing it would add a quarter to the command's start.
    """
    free, entered = x > 0, -1
    for _ in range(10 * len(x)):
        inside = free.nonzero()[0]
        best, now = np.linalg.solve(curvature.take(inside, 0).take(inside, 1), pull[inside]), x[inside]
        if (blocked := (best < 0).nonzero()[0]).size:
            room = now[blocked] / (now[blocked] - best[blocked])
            x[inside] = np.maximum(now + room.min() * (best - now), 0)
            stopped = inside[blocked[room.argmin()]]
            x[stopped], free[stopped] = 0, False
            if stopped == entered:
                break  # rounding alone had freed it
            entered = -1
            continue
        x[inside] = best
        slack = pull - curvature @ x
        slack[inside] = 0
        if slack.max() <= 1e-9:
            break
        entered = int(slack.argmax())
        free[entered] = True
    return x
