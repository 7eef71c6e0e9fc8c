"""Certified generalization bounds, for a given stability or for an algorithm."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from time import perf_counter
from typing import Any, Literal

from msgspec import structs

from exactstab.errors import InputError
from exactstab.kernel.bound import BOUNDS, BoundCertificate, BoundInput, BoundSetting, X, get_statement_name
from exactstab.kernel.certificate import FORMAT_1
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import Term, le, lt, number, substitute_variables
from exactstab.lemmas import Lemma
from exactstab.lemmas.obligations import find_applications
from exactstab.proofs.bounds.algorithms import excess_loss
from exactstab.prover.builder.derived import prove_by_addition
from exactstab.prover.builder.facts import save_bindings
from exactstab.results import Result
from exactstab.runtime.files import StrPath
from exactstab.runtime.rationals import to_fraction
from exactstab.stability.algorithms import Algorithm
from exactstab.stability.catalog import CandidateBound, ScheduleSpec, approximate_candidate
from exactstab.stability.derivation import Derivation, Values, export_derivations, find_failed_condition
from exactstab.stability.inverse import find_max_gamma, find_min_n
from exactstab.stability.problems import BoundProblem, ParsedProblem, instantiate_rule, update_setting
from exactstab.stability.quantities import (
    approximate_term,
    convert_to_numeral,
    format_decimal,
    parse_positive,
    round_term_up,
    round_to_digits,
    shorten_term,
)
lazy from exactstab.stability import curves

_HOEFFDING_SHARES = (1 / 2, 1 / 10, 1 / 100)  # of delta, for the empirical loss of the optimum


class Bounds(Result[BoundCertificate]):
    """Bounds on the estimation error that hold with probability at least 1 - delta. The certificate has
    each as a decimal; `n`, `gamma` and `delta` are there as formulas.
    """

    def __init__(self, certificate: BoundCertificate, problem: BoundProblem) -> None:
        super().__init__(certificate)
        self._problem = problem

    @property
    def bounds(self) -> dict[str, Fraction]:
        """Each applicable bound by name, rounded up."""
        return {name: Fraction(value) for name, value in self.certificate.bounds.items()}

    @property
    def best(self) -> str:
        """The name of the smallest bound."""
        return self.certificate.best

    @property
    def value(self) -> Fraction:
        """The best bound."""
        return self.bounds[self.best]

    @property
    def excess_loss(self) -> Fraction | None:
        """The bound on the excess loss, or None if the algorithm's empirical suboptimality is unknown."""
        return None if self.certificate.excess_loss is None else Fraction(self.certificate.excess_loss)

    @property
    def n(self) -> int:
        return int(self.certificate.n)

    def __bool__(self) -> bool:
        """Whether some bound is not vacuous, and the target, if any, is reached."""
        return self.certificate.settled and not self.certificate.vacuous

    def plot(self, path: StrPath, against: Literal["n", "delta"] = "n", *, force: bool = False) -> None:
        """Draw the bounds around this point, to a `.png`, `.svg` or `.pdf` file.

        A file that exactstab did not write is replaced only with `force`.
        """
        curves.plot_bounds(self._problem, path, against, force=force)


def bound(
    n: object = None,
    gamma: object = None,
    delta: object = None,
    *,
    algorithm: Algorithm | None = None,
    loss_range: tuple[object, object] = (0, 1),
    target: object = None,
    schedule: ScheduleSpec = "tuned",
) -> Bounds:
    """Certify every generalization bound that applies to a uniformly stable algorithm.

    Each value is a number or a formula in n.

    Parameters
    ----------
    n : int or str, optional
        The number of samples.
    gamma : number or str, optional
        The uniform stability. Give this or `algorithm`.
    delta : number or str
        The probability with which a bound may fail.
    algorithm : Algorithm, optional
        An algorithm from `exactstab.stability`, which determines `gamma`.
    loss_range : pair
        The minimum and maximum of the loss.
    target : number or str, optional
        An estimation error to reach. Omit `n` or `gamma` to search for the smallest n or the largest gamma.
    schedule : "tuned", "paper", or a list of steps
        The reductions for the bound named "recursion".

    Returns
    -------
    Bounds
        The bounds, rounded up, with their certificate.

    Raises
    ------
    InputError
        If a value is missing, redundant or out of range.

    Examples
    --------
    >>> bound(10**6, "1/n", 0.01).best
    'recursion'
    """
    start_time = perf_counter()
    problem = BoundProblem(n, gamma, delta, algorithm, loss_range, schedule)
    sought = _find_unknown_parameter(problem, target)
    goal = {"target": parse_positive(target, "the target")} if sought else {}
    if sought:
        if (exact := goal["target"].value) is None:
            raise InputError(f"The target {target} is not a rational number. Give a decimal, such as 0.05.")
        problem = (find_min_n if sought == "n" else find_max_gamma)(problem, to_fraction(exact))
    parsed_problem = problem.select_best_variant()
    parsed_problem = replace(parsed_problem, setting=update_setting(parsed_problem.setting, **goal))
    return Bounds(_build_certificate(parsed_problem, sought, start_time), problem)


def _find_unknown_parameter(problem: BoundProblem, target: object) -> Literal["n", "gamma"] | None:
    if problem.delta is None:
        raise InputError("delta is missing. Give the probability that the bound may fail, such as 0.01.")
    if problem.algorithm is not None and not isinstance(problem.algorithm, Algorithm):
        raise InputError(f"{problem.algorithm!r} is no algorithm. Pass one from exactstab.stability.")
    if problem.gamma is not None and problem.algorithm:
        raise InputError("The algorithm determines gamma. Give one of the two.")
    no_n, no_gamma = problem.n is None, problem.gamma is None and not problem.algorithm
    if no_n + no_gamma != (target is not None):
        raise InputError("Give n, and gamma or an algorithm. Or give a target, and leave out n or gamma.")
    return "n" if no_n else "gamma" if no_gamma else None


def _build_certificate(
    parsed_problem: ParsedProblem, sought: Literal["n", "gamma"] | None, start_time: float
) -> BoundCertificate:
    setting, candidates = parsed_problem.setting, dict(parsed_problem.generate_candidates())
    values = {
        name: round_term_up(parsed_problem.get_scaled_bound(candidates[name])) for name in BOUNDS if name in candidates
    }
    lemmas = [
        candidates[name].prove_statement(
            get_statement_name(name), setting.create_error_statement(convert_to_numeral(value))
        )
        for name, value in values.items()
    ]
    excess = None
    if analysis := parsed_problem.analysis:
        stability = setting.create_algorithm_term("Stability")
        lemmas.append(_prove_upper_bound("Stability", analysis.stability, stability, setting.values["gamma"]))
        if analysis.suboptimality:
            suboptimality = setting.create_algorithm_term("Suboptimality")
            bindings, exact = instantiate_rule(analysis.suboptimality, suboptimality)
            if not find_failed_condition(analysis.suboptimality, bindings):
                setting = update_setting(setting, suboptimality=shorten_term(exact))
                lemmas.append(
                    _prove_upper_bound("Suboptimality", analysis.suboptimality, suboptimality, shorten_term(exact))
                )
                excess, lemma = _prove_excess_bound(replace(parsed_problem, setting=setting))
                lemmas.append(lemma)
    evidence = export_derivations(lemmas)
    bounds = {name: format_decimal(value) for name, value in values.items()}
    stated: dict[str, Any] = setting.derive_stated_values(bounds)
    certificate = BoundCertificate(
        format=FORMAT_1,
        algorithm=setting.algorithm,
        bounds=bounds,
        excess_loss=None if excess is None else format_decimal(excess),
        assumes=tuple(each.name for each in evidence.statements if each.role == "assumption"),
        seconds=round(perf_counter() - start_time, 3),
        input=BoundInput(values=save_bindings(setting.values), sought=sought),
        evidence=evidence,
        **stated,
    )
    return structs.replace(certificate, format=certificate.minimum_format)


def _prove_upper_bound(name: str, rule: Lemma, application: Term, value: Term) -> Lemma:
    bindings, exact = instantiate_rule(rule, application)
    claim = le(application, value)
    derivation = Derivation(name, Statement((), (claim,)))
    (cited,) = derivation.cite_lemma(rule, bindings)
    return derivation.conclude_proof(prove_by_addition(claim, cited, derivation.require_closed_fact(le(exact, value))))


def _prove_excess_bound(parsed_problem: ParsedProblem) -> tuple[Decimal, Lemma]:
    """The best bound on the estimation error, the suboptimality, and Hoeffding's term for the optimum."""
    setting = parsed_problem.setting
    delta = setting.confidence

    def split_confidence(share: float) -> tuple[Term, CandidateBound, Values]:
        beta = convert_to_numeral(round_to_digits(approximate_term(delta) * share, 3, up=False))
        candidate = min(
            (candidate for _, candidate in parsed_problem.generate_candidates(delta - beta)), key=approximate_candidate
        )
        bindings = {
            **instantiate_rule(excess_loss, setting.create_excess_statement(delta).conclusions[0].args[0])[0],
            "beta": beta,
        }
        return (
            candidate.threshold - substitute_variables(_get_error_threshold(bindings), {X.label: number(0)}),
            candidate,
            bindings,
        )

    total, candidate, bindings = min(
        map(split_confidence, _HOEFFDING_SHARES), key=lambda option: approximate_term(option[0])
    )
    value = round_term_up(total * setting.width)
    statement = setting.create_excess_statement(convert_to_numeral(value))
    tail = (
        BoundSetting(None, {**setting.values, "beta": bindings["beta"]}).create_error_statement(number(0)).conclusions
    )
    error = candidate.prove_statement("Error, for the excess loss", Statement((lt(candidate.threshold, X),), tail))

    derivation = Derivation("Bound: excess loss", statement)
    threshold_fact = derivation.require_closed_fact(le(total, setting.scale_term(convert_to_numeral(value))))
    (tail_fact,) = derivation.cite_lemma(
        error, {X.label: _get_error_threshold(bindings)}, threshold_fact, *derivation.given
    )
    (decomposed,) = derivation.cite_lemma(excess_loss, bindings)
    return value, derivation.conclude_proof(prove_by_addition(statement.conclusions[0], decomposed, tail_fact))


def _get_error_threshold(bindings: Values) -> Term:
    """The estimation error below which the excess loss is below x."""
    (tail,) = find_applications([substitute_variables(excess_loss.statement.conclusions[0].args[1], bindings)])
    return tail.args[-1]
