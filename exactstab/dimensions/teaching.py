"""The teaching dimension, in the worst case over the concepts (Goldman and Kearns, 1995)."""

from exactstab.classes import HypothesisClass
from exactstab.dimensions.interval_search import SearchInterval
from exactstab.dimensions.parallel_search import ParallelSearch, ThreadState
from exactstab.dimensions.search_results import TeachingSetsResult
from exactstab.dimensions.splits import Splits
from exactstab.dimensions.star_search import StarQuery, StarSearch
from exactstab.kernel.deadline import Deadline

MAX_CONCEPTS = 2**17
"""The cost is quadratic, so a larger class gets the counting bound."""


def find_teaching_sets(H: HypothesisClass, deadline: Deadline) -> TeachingSetsResult:
    """A minimal teaching set is a hollow star of the other concepts, made of examples of the target concept."""
    splits = Splits.from_class(H)
    if len(H) == 1:
        return TeachingSetsResult(lower=0, upper=0, hardest=0, sets=((),))
    interval = SearchInterval((0, 1), lambda hardest: hardest[1], min(len(H) - 1, len(H.points)))
    sets: dict[int, tuple[int, ...]] = {}
    if len(H) <= MAX_CONCEPTS and StarSearch.is_within_memory_limit(splits):
        runner, search = ParallelSearch(splits, sequential=True), StarSearch(splits)

        def find_hard_concept(size: int, thread_state: ThreadState) -> tuple[int, int] | None:
            """Return a concept that needs `size` points, with `size`. Record smaller sets for earlier ones."""
            for concept in range(len(H)):
                if concept not in sets or len(sets[concept]) >= size:
                    examples = search.find_star(
                        StarQuery(1, hollow=True, max_size=size - 1), thread_state, target_concept=concept
                    )
                    if examples is None:
                        return None if thread_state.halted else (concept, size)
                    sets[concept] = tuple(sorted(splits.points[examples >> 1].tolist()))
            return None

        interval.narrow_bounds(
            lambda size, step_deadline: runner.run_search(
                lambda thread_state: find_hard_concept(size, thread_state), step_deadline
            ),
            deadline,
        )
    is_complete = len(sets) == len(H) and max(map(len, sets.values())) <= interval.upper
    return TeachingSetsResult(
        lower=interval.lower,
        upper=interval.upper,
        hardest=interval.best[0],
        sets=tuple(sets[concept] for concept in range(len(H))) if is_complete else (),
    )
