"""Section 6.3: Theorem 14 is false as printed. With the anchor in condition (2), its proof is right."""

from itertools import permutations

from exactstab import Theory, check_witness, families, find_witness, hollow_star_number
from exactstab.proofs.replicability._instances import SMALL, SMALL_IN_WORDS

paper = Theory("Chase, Moran and Yehudayoff: hollow stars (Section 6.3)", integers="s k w")

STARS = {name: (H, hollow_star_number(H).hollow_star) for name, H in SMALL.items()}
LARGE_STARS = {name: (H, star) for name, (H, star) in STARS.items() if len(star) >= 3}
LARGE_STARS_IN_WORDS = f"{SMALL_IN_WORDS}, with a largest hollow star of size 3 or more, in every order"


def check_printed_witness(H, star, *, literal):
    """The first example of the star is the anchor, the second is every minus, and each other is a plus."""
    anchor, minus, *plus = star
    return check_witness(H, anchor, plus, [minus] * len(plus), proper=True, literal=literal)


@paper.tested(
    "Theorem 14, repaired",
    """Let the parts of Definition 6 cover only the outputs that agree with the anchor. Then a hollow star of
    size s gives a proper witness of size s − 2, by the printed construction.""",
    on=LARGE_STARS,
    over=LARGE_STARS_IN_WORDS,
    note="Proposition 9 holds for this definition too, so Theorem 6 stands.",
)
def repaired_definition(instance):
    H, star = instance
    return all(check_printed_witness(H, order, literal=False) for order in permutations(star))


FOUR = families.singletons(4)
paper.erratum(
    "Theorem 14",
    "k >= s - 2",
    on={"s": hollow_star_number(FOUR), "k": find_witness(FOUR, proper=True, literal=True)},
    severity="result",
    repair=repaired_definition,
    note="It fails on 4 singletons under Definition 6 as printed. With that repaired, Theorem 6 stands.",
)

THREE = families.singletons(3)
paper.erratum(
    "Theorem 14, the printed witness",
    "w = 1",
    on={"w": check_printed_witness(THREE, [(x, "-") for x in THREE.points], literal=True)},
    severity="result",
    repair=repaired_definition,
    note="On 3 singletons, the concept that is + at the anchor alone lies in no part.",
)


@paper.tested(
    "Theorem 14, the printed witness always fails",
    """Under Definition 6 as printed, the construction meets condition (1) and fails condition (2) on every
    hollow star of size 3 or more.""",
    on=LARGE_STARS,
    over=LARGE_STARS_IN_WORDS,
)
def always_fails(instance):
    H, star = instance
    checks = (check_printed_witness(H, order, literal=True) for order in permutations(star))
    return all(check.stray is not None and check.unrealizable_pick is None for check in checks)


@paper.tested(
    "Theorem 14, larger counterexamples",
    "Under Definition 6 as printed, no proper witness for s ≥ 4 singletons is larger than 1.",
    on=range(4, 9),
    over="s = 4, ..., 8",
)
def larger_singletons(s):
    return find_witness(families.singletons(s), proper=True, literal=True).upper == 1
