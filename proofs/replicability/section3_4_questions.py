"""Section 3.4, and the questions of Section 3.2, with what later papers found."""

from exactstab import Theory, families, vc_dimension

paper = Theory("Chase, Moran and Yehudayoff: questions and later answers (Section 3.4)")

LOCAL = "Chase, Chornomaz, Moran and Yehudayoff, Local Borsuk-Ulam, stability, and replicability, STOC 2024"
FIVE = "Blondal, Hatami, Hatami, Lalov and Tretiak"

universal = paper.assume_in_words(
    "The universal class",
    """The class of m concepts in which every pattern of labels occurs on some point has LR = 1 + floor(m/2).
    No class of m concepts has more.""",
    source=LOCAL,
)


@paper.tested(
    "Section 3.4, LR can exceed VC + 1",
    """The universal class of m concepts has LR above its VC dimension plus 1 exactly when m ≥ 6. For m = 6,
    the family universal:6, the VC dimension is 2 and LR is 4.""",
    on=range(2, 10),
    over="m = 2, ..., 9",
    rests_on=universal,
)
def exceeds_vc_bound(m):
    d = vc_dimension(families.universal(m)).value
    return d == m.bit_length() - 1 and (1 + m // 2 > d + 1) == (m >= 6)


paper.question(
    "Section 3.4, agnostic learning",
    "Does global stability carry over to distributions that are not realizable?",
    answer="""Only for finite classes. If ρ may depend on ε, it does whenever the Littlestone dimension is
    finite.""",
    source=f"{LOCAL}; Blondal, Gao, Hatami and Hatami, COLT 2025, arXiv 2501.05333",
)
paper.question(
    "Section 3.4, classes of m concepts",
    "How far below m can the bound on LR be brought? Is a multiple of log m enough?",
    answer="No. The best bound is 1 + floor(m/2).",
    source=LOCAL,
)
paper.question(
    "Section 3.4, the VC dimension",
    "Is LR at most the VC dimension plus 1 for finite classes?",
    answer="No: universal:6 has the VC dimension 2 and LR = 4. It is so for extremal classes.",
    source=f"{LOCAL}; {FIVE}, ITCS 2026, arXiv 2511.11819",
)
paper.question("Section 3.4, approximate stability", "What if two outputs need only be close in some metric?")
paper.question(
    "Section 3.2, halfspaces",
    "Do halfspaces in the plane have short lists, as thresholds do?",
    answer="Yes: LR ≤ 3 on any finite set of points.",
    source=f"{FIVE}, arXiv 2503.15294",
)
paper.question(
    "Section 3.2, the Littlestone dimension",
    "Is the bound of the order d² on log LR sharp, for the Littlestone dimension d?",
    answer="In part: the universal classes show that the order d is needed.",
    source=LOCAL,
)
