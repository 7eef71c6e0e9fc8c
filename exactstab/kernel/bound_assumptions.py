"""The statements that a bound may assume, as released. No machine checked them.

Each is written as `notation.format_term` prints it, and as `proofs/` states it. Saved certificates are compared with
this table, so an entry never changes: a revised statement gets a new name. Numbered results are those of
Feldman and Vondrák (2019).
"""

from dataclasses import dataclass

from exactstab.kernel.errors import Rejected, require
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.scripts import CheckedStatement
from exactstab.kernel.logic.terms import Op, list_subterms


@dataclass(frozen=True, kw_only=True)
class Assumption:
    """Hypotheses are separated by semicolons."""

    hypotheses: str
    conclusion: str
    source: str
    note: str = ""
    earlier_notes: tuple[str, ...] = ()  # in saved certificates; reports print `note` instead

    @property
    def is_unpublished(self) -> bool:
        """Whether its only proof in this form is the project's own, which reports point out."""
        return self.source.endswith("proved in docs/bounds.md")


def check_assumption(checked: CheckedStatement) -> None:
    """Reject an assumed statement that is not the one released under its name."""
    declaration, statement = checked.declaration, checked.statement
    released = ASSUMPTIONS.get(declaration.name)
    if released is None:
        raise Rejected(f"a bound may not assume {declaration.name!r}: no such statement was released")
    for term in list_subterms(statement.formulas):  # a constant would print like a variable
        require(
            term.op != Op.APPLY or term.args, "the assumption {!r} has an unknown constant {}", declaration.name, term
        )
    matches = {
        "hypotheses": set(map(format_term, statement.hypotheses)) == set(released.hypotheses.split("; ")),
        "conclusion": list(map(format_term, statement.conclusions)) == [released.conclusion],
        "source": declaration.source == released.source,
        "note": declaration.note in (released.note, *released.earlier_notes),
    }
    for field, is_match in matches.items():
        require(
            is_match,
            "the assumption {!r} differs from the released one in its {}: expected {!r}",
            declaration.name,
            field,
            getattr(released, field),
        )


ASSUMPTIONS = frozendict(
    {
        # The rules for D and the estimation error
        "Scaling": Assumption(
            hypotheses="n >= 1; delta > 0; R > 0; gamma >= 0; n is an integer; alpha > 0",
            conclusion="D(delta, n, R, gamma) = D(delta, n, alpha*R, alpha*gamma)/alpha",
            source="equation (6)",
            note="D is the least bound that the leave-one-out error of an unbiased, γ-stable function into "
            "[-R, R] on n samples exceeds with probability at most δ, whatever the function and the "
            "distribution.",
        ),
        "Monotonicity": Assumption(
            hypotheses="n >= 1; delta > 0; n is an integer; delta1 > 0; delta1 <= delta; R > 0; R <= R1; "
            "gamma >= 0; gamma <= gamma1",
            conclusion="D(delta, n, R, gamma) <= D(delta1, n, R1, gamma1)",
            source="Definition 2.4",
        ),
        "Disjoint blocks": Assumption(
            hypotheses="delta > 0; R > 0; gamma >= 0; n is an integer; k is an integer; m1 is an integer; "
            "m2 is an integer; k >= 1; m1 >= 1; m1 <= m2; m2 <= m1 + 1; k*m1 <= n; n >= 1; n <= k*m2",
            conclusion="D(delta, n, R, gamma) <= max(D(delta/k, m1, R, gamma), D(delta/k, m2, R, gamma))",
            source="the proof of Lemma 3.3, a union bound",
            note="The samples fall into k blocks of the two sizes, and the error is a weighted mean of theirs.",
        ),
        "Lemma 3.4": Assumption(
            hypotheses="n >= 1; delta > 0; R > 0; gamma >= 0; n is an integer; m is an integer; m >= 1; m <= n",
            conclusion="D(delta, n, R, gamma) <= D(delta/n, m, R, gamma)",
            source="a union bound over n cyclic blocks",
        ),
        "Range reduction": Assumption(
            hypotheses="n >= 1; delta > 0; R > 0; n is an integer; gamma > 0; delta1 > 0; w > 0; t > 0; "
            "u > 0; delta1 + 2*exp(-n*t^2/(2*R^2)) + 8*R/u*exp(-2*w^2/(n*gamma^2)) <= delta",
            conclusion="D(delta, n, R, gamma) <= D(delta1, n, 2*w, gamma) + t + u",
            source="Lemma 3.1 and the proof of Lemma 3.2, with their constants left free",
            note="The three probabilities are those of the clamped function, of the mean that centres it "
            "(McDiarmid), and of what the clamp cuts off (McDiarmid, then Markov).",
        ),
        "Range": Assumption(
            hypotheses="n >= 1; delta > 0; R > 0; gamma >= 0; n is an integer",
            conclusion="D(delta, n, R, gamma) <= R",
            source="Definition 2.4",
        ),
        "McDiarmid": Assumption(
            hypotheses="n >= 1; R > 0; gamma >= 0; n is an integer; delta > 0; delta <= 1",
            conclusion="D(delta, n, R, gamma) <= (gamma + 2*R/n)*sqrt(n*log(2/delta)/2)",
            source="Lemma 2.3, for the leave-one-out error",
            note="That error has mean 0 and sensitivity γ + 2R/n.",
        ),
        "Leave-one-out": Assumption(
            hypotheses="n >= 1; delta > 0; gamma >= 0; n is an integer; D(delta, n, 1, 2*gamma) + 2*gamma < x",
            conclusion="Tail(n, gamma, x) <= delta",
            source="section 2, with 2γ in equation (5)",
            note="Tail is the supremum of Pr[Δ ≥ x] over all distributions and all γ-stable functions into "
            "[0, 1] on n samples.",
        ),
        "Error at most 1": Assumption(
            hypotheses="n >= 1; gamma >= 0; n is an integer; x > 1",
            conclusion="Tail(n, gamma, x) <= 0",
            source="the range of the loss",
        ),
        # Tail bounds
        "Closed form": Assumption(
            hypotheses="n >= 1; gamma >= 0; delta > 0; delta < 1; n is an integer; delta <= 1/e; "
            "32*gamma*log(5*n^3/delta)*log2(n) + 2/sqrt(n)*sqrt(log(4/delta)) < x",
            conclusion="Tail(n, gamma, x) <= delta",
            source="Feldman and Vondrák (2019), the end of section 3",
            note="The scripts for that paper prove it from the rules for D, as their Closing bound.",
        ),
        "Moment bound": Assumption(
            hypotheses="gamma >= 0; delta > 0; delta < 1; n is an integer; k is an integer; p >= 2; n >= 1; "
            "n <= 2^k; delta^(-1/p)*(2*gamma + 24*sqrt(2)*p*gamma*k + 4*sqrt(p/n)) < x",
            conclusion="Tail(n, gamma, x) <= delta",
            source="Bousquet, Klochkov and Zhivotovskiy (2020), Theorem 4 and Lemma 7, with Markov's inequality",
        ),
        "Variance bound": Assumption(
            hypotheses="n >= 1; gamma >= 0; delta > 0; delta < 1; n is an integer; "
            "(2*gamma + 1/(2*sqrt(n)))/sqrt(delta) < x",
            conclusion="Tail(n, gamma, x) <= delta",
            source="the second moment and Chebyshev's inequality; proved in docs/bounds.md",
        ),
        "Block bound": Assumption(
            hypotheses="n >= 1; gamma >= 0; n is an integer; m is an integer; delta > 0; delta < 1; m >= 1; "
            "m <= n; gamma + (2*gamma*m + 1)*sqrt(log(2/delta)/(2*m)) < x",
            conclusion="Tail(n, gamma, x) <= delta",
            source="McDiarmid's inequality on blocks of m samples; proved in docs/bounds.md",
        ),
        # Algorithms
        "Strongly convex ERM": Assumption(
            hypotheses="n >= 1; L > 0; lambda > 0; n is an integer",
            conclusion="Stability_erm(n, L, lambda) <= 2*L^2/(lambda*n)",
            source="Theorem 4.1, with 2 for its 4; proved in docs/bounds.md",
            note="Each loss is L-Lipschitz and λ-strongly convex on a convex body.",
        ),
        "ERM minimises": Assumption(
            hypotheses="n >= 1; L > 0; lambda > 0; n is an integer",
            conclusion="Suboptimality_erm(n, L, lambda) <= 0",
            source="the definition of ERM",
        ),
        "Regularised ERM": Assumption(
            hypotheses="n >= 1; L > 0; r > 0; lambda > 0; n is an integer",
            conclusion="Stability_regularised_erm(n, L, lambda, r) <= 2*L^2/(lambda*n)",
            source="the proof of Theorem 4.1, in which the regulariser cancels; proved in docs/bounds.md",
            note="The algorithm minimises the empirical loss plus λ|w|^2/2. The losses are convex and "
            "L-Lipschitz on a convex body within r of 0.",
        ),
        "Size of the regulariser": Assumption(
            hypotheses="n >= 1; L > 0; r > 0; lambda > 0; n is an integer",
            conclusion="Suboptimality_regularised_erm(n, L, lambda, r) <= lambda*r^2/2",
            source="the range of the regulariser",
        ),
        "Descent with any rates": Assumption(
            hypotheses="L > 0; sigma >= 0; eta >= 0; zeta >= 0; eta*sigma <= 2",
            conclusion="Stability_descent_with_rates(L, sigma, eta, zeta) <= 2*L^2*zeta",
            source="Lemma 4.3",
            note="The losses are convex, L-Lipschitz and σ-smooth on a convex body, to which each step is "
            "projected. The rates ignore the data, and none is negative. Those of a step add up to at most "
            "η, and those of a sample to at most ζ.",
        ),
        "Gradient descent": Assumption(
            hypotheses="n >= 1; L > 0; r > 0; sigma >= 0; eta >= 0; T >= 1; n is an integer; "
            "T is an integer; eta*sigma <= 2",
            conclusion="Stability_gradient_descent(n, L, sigma, eta, T, r) <= 2*L^2*eta*T/n",
            source="Lemma 4.3",
            note="The losses are convex, L-Lipschitz and σ-smooth on a convex body, to which each step is "
            "projected. There are T steps of size η on the whole dataset.",
        ),
        "Convergence of gradient descent": Assumption(
            hypotheses="n >= 1; L > 0; r > 0; sigma >= 0; T >= 1; n is an integer; T is an integer; "
            "eta > 0; eta*sigma <= 1",
            conclusion="Suboptimality_gradient_descent(n, L, sigma, eta, T, r) <= 2*r^2/(eta*T)",
            source="equation (10); proved in docs/bounds.md",
            note="The body lies in a ball of radius r.",
        ),
        "Shuffled SGD": Assumption(
            hypotheses="L > 0; sigma >= 0; eta >= 0; b >= 1; b is an integer; passes is an integer; "
            "passes >= 1; eta*sigma <= 2",
            conclusion="Stability_shuffled_sgd(L, sigma, eta, b, passes) <= 2*L^2*eta*passes/b",
            source="Lemma 4.3, for each order of the samples",
            note="The losses are convex, L-Lipschitz and σ-smooth on a convex body, to which each step is "
            "projected. A pass uses each sample at most once, in a batch of b or more, with a step of size "
            "η. The order ignores the data.",
        ),
        "SGD with replacement": Assumption(
            hypotheses="L > 0; sigma >= 0; eta >= 0; b >= 1; T >= 1; b is an integer; T is an integer; "
            "c is an integer; c >= 0; eta*sigma <= 2",
            conclusion="Stability_sgd_with_replacement(L, sigma, eta, b, T, c) <= 2*L^2*eta*c/b",
            source="Lemma 4.3, for each choice of the batches",
            note="The losses are convex, L-Lipschitz and σ-smooth on a convex body, to which each step is "
            "projected. This is for each fixed choice of T batches of b distinct samples that has no sample "
            "more than c times, with steps of size at most η.",
            earlier_notes=(
                "This is for runs of T steps of size at most η, each on b distinct samples, that use no "
                "sample more than c times.",
            ),
        ),
        "Private prediction": Assumption(
            hypotheses="epsilon >= 0; W > 0",
            conclusion="Stability_private_prediction(epsilon, W) <= W*(1 - exp(-epsilon))/(1 + exp(-epsilon))",
            source="section 4.2, with the total variation distance; proved in docs/bounds.md",
            note="This is for the expected loss of an ε-differentially private prediction, in a range of width W.",
        ),
        "Excess loss": Assumption(
            hypotheses="n >= 1; gamma >= 0; n is an integer; rho >= 0; beta > 0; beta < 1",
            conclusion="Excess(n, gamma, rho, x) <= Tail(n, gamma, x - rho - sqrt(log(1/beta)/(2*n))) + beta",
            source="the decomposition in the proof of Corollary 4.4, with Hoeffding's inequality at the optimum",
            note="Excess is the supremum of the probability of an excess loss of x or more, over all "
            "γ-stable algorithms with losses in [0, 1] whose empirical loss is within ρ of the least.",
        ),
    }
)
