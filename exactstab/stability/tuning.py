"""The search for a good schedule, in floating point. Nothing here is trusted.

A schedule alternates blocks and range reductions, and ends with McDiarmid's inequality. Larger blocks lower
the cost of one level and raise that of the next, so at the optimum all levels cost about the same. A grid search
over that cost gives candidates, and delta is then allocated among the bad events by Lagrange multipliers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log, sqrt

from exactstab.kernel.logic.terms import Term, get_integer_value
from exactstab.stability.quantities import approximate_term, convert_to_numeral, round_to_digits
from exactstab.stability.schedules import Blocks, McDiarmid, RangeReduction, Step, WithinRange

_LEVEL_COST_RATIO = 1.08
_CANDIDATE_COUNT = 6
_ITERATION_COUNT = 4
_MIN_SHARE = 1e-6
_DIGITS = 4
_ROUNDING_MARGIN = 1e-9  # far above the error of a float, so that the kernel's intervals confirm each condition

type _Splits = tuple[int, ...]  # the number of blocks before each range reduction, and before the end


@dataclass(frozen=True)
class _Plan:
    cost: float
    splits: _Splits
    mean_shares: list[float]  # of delta: for each level's mean, the last being McDiarmid's
    clamp_shares: list[float]  # for the error of each clamp
    clamp_errors: list[float]  # each range reduction's u


def tune_schedule(start: Term) -> list[Step]:
    """For `start`, which is D(delta, n, R, gamma) at numbers."""
    delta, _, range_bound, gamma = map(approximate_term, start.args)
    tuner = _Tuner(get_integer_value(start.args[1]) or 0, range_bound, gamma, delta)
    plan = tuner.find_best_plan()
    return tuner.build_steps(plan) if plan.cost < range_bound else [WithinRange()]


@dataclass(frozen=True)
class _Tuner:
    n: int
    range_bound: float
    gamma: float
    delta: float

    def find_best_plan(self) -> _Plan:
        estimates = {
            splits: cost
            for level_cost in self._generate_level_costs()
            for splits, cost in self._generate_splits(level_cost)
        }
        candidates = [(1,), *sorted(estimates, key=estimates.__getitem__)[:_CANDIDATE_COUNT]]
        return min(map(self._allocate_delta, candidates), key=lambda plan: plan.cost)

    def _generate_level_costs(self) -> Iterator[float]:
        level_cost = 2 * self.gamma
        while 0 < level_cost < 30 * self.gamma * log(8 * self.n / self.delta):
            yield level_cost
            level_cost *= _LEVEL_COST_RATIO

    def _compute_exponent(self, share: float, size: float) -> float:
        """ln(1/p), for the probability p that a share of delta allows each block of this size."""
        return log(self.n / size) - log(share * self.delta)

    def _generate_splits(self, level_cost: float) -> Iterator[tuple[_Splits, float]]:
        """Yield each sequence of splits whose levels add about `level_cost`, with its total cost at equal shares."""
        splits: _Splits = ()
        size, range_bound, total_cost = self.n, self.range_bound, 0.0
        share = 1 / max(3.0, log(min(self.n, (self.range_bound / level_cost) ** 2 + 1)))
        while True:
            last = _choose_block_count(size, 2.3 * range_bound / self.gamma)
            exponent = self._compute_exponent(share / 2, size / last)
            end = (self.gamma + 2 * range_bound * last / size) * sqrt(size / last * exponent / 2)
            yield (*splits, last), total_cost + end
            k = _choose_block_count(size, 2 * self._compute_exponent(share / 2, size) * (range_bound / level_cost) ** 2)
            size //= k
            total_cost += range_bound * sqrt(2 * self._compute_exponent(share / 2, size) / size)
            clamp = self._compute_exponent(share, size) + log(200 * range_bound / level_cost)
            reduced_range = self.gamma * sqrt(2 * size * max(1, clamp))
            if reduced_range >= range_bound:
                return
            splits, range_bound = (*splits, k), reduced_range

    def _allocate_delta(self, splits: _Splits) -> _Plan:
        """Each share is in proportion to how fast the cost falls with its logarithm."""
        sizes, levels = [self.n / splits[0]], len(splits) - 1
        for k in splits[1:]:
            sizes.append(sizes[-1] / k)
        means, clamps = [1 / (2 * levels + 1)] * (levels + 1), [1 / (2 * levels + 1)] * levels
        clamp_errors = [self.gamma] * levels
        for _ in range(_ITERATION_COUNT):
            range_bound, added, mean_logs, clamp_logs = self.range_bound, [], [], []
            for index, size in enumerate(sizes):
                mean_logs.append(self._compute_exponent(means[index] / 2, size))
                added.append(range_bound * sqrt(2 * mean_logs[-1] / size))
                if index < levels:
                    clamp_logs.append(
                        max(1, self._compute_exponent(clamps[index], size) + log(8 * range_bound / clamp_errors[index]))
                    )
                    range_bound = self.gamma * sqrt(2 * size * clamp_logs[-1])
            next_errors = [cost / (2 * exponent) for cost, exponent in zip(added[1:], clamp_logs, strict=True)]
            added[-1] += self.gamma * sqrt(sizes[-1] * mean_logs[-1] / 2)
            plan = _Plan(sum(added) + sum(clamp_errors), splits, means, clamps, clamp_errors)
            slopes = [cost / (2 * exponent) for cost, exponent in zip(added, mean_logs, strict=True)]
            shares = _normalize_slopes([*slopes, *next_errors])
            means, clamps, clamp_errors = shares[: levels + 1], shares[levels + 1 :], next_errors
        return plan

    def build_steps(self, plan: _Plan) -> list[Step]:
        """Convert `plan` to steps with short decimals, each rounded so that its condition still holds."""
        steps: list[Step] = []
        min_size, max_size, range_bound, delta = self.n, self.n, self.range_bound, self.delta
        for index, k in enumerate(plan.splits):
            if k > 1:
                steps.append(Blocks(k))
                min_size, max_size, delta = min_size // k, -(-max_size // k), delta / k
            if index < len(plan.clamp_errors):
                mean, clamp = plan.mean_shares[index], plan.clamp_shares[index]
                later = sum(plan.mean_shares[index + 1 :]) + sum(plan.clamp_shares[index + 1 :])
                unit = delta / (mean + clamp + later)
                u = _round_with_margin(plan.clamp_errors[index])
                t = _round_with_margin(range_bound * sqrt(2 * log(2 / (mean * unit)) / min_size))
                exponent = max(1, log(8 * range_bound / plan.clamp_errors[index]) - log(clamp * unit))
                w, rest = (
                    _round_with_margin(self.gamma * sqrt(max_size * exponent / 2)),
                    _round_with_margin(later * unit, up=False),
                )
                steps.append(RangeReduction(w, t, u, rest))
                range_bound, delta = 2 * approximate_term(w), approximate_term(rest)
        return [*steps, McDiarmid()]


def _choose_block_count(size: int, block_size: float) -> int:
    return max(1, min(size, round(size / block_size)))


def _normalize_slopes(slopes: list[float]) -> list[float]:
    min_slope = _MIN_SHARE * max(slopes)
    raised = [max(slope, min_slope) for slope in slopes]
    total_slope = sum(raised)
    return [slope / total_slope for slope in raised]


def _round_with_margin(value: float, up: bool = True) -> Term:
    return convert_to_numeral(
        round_to_digits(value * (1 + _ROUNDING_MARGIN if up else 1 - _ROUNDING_MARGIN), _DIGITS, up=up)
    )
