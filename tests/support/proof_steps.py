"""Proofs written out step by step, with terms where a certificate has their indices."""

import msgspec
from flint import fmpq

from exactstab.kernel.certificate import accept_certificate
from exactstab.kernel.decoding import decode_certificate
from exactstab.kernel.logic.claim import ClaimCertificate
from exactstab.kernel.logic.rules import Logic, Multiple, Polynomial, Product, Trust
from exactstab.kernel.logic.statements import Proof, SavedStatement, Statement, judge_statement
from exactstab.kernel.logic.terms import ONE, Term, as_term, list_subterms, make_term, negation, number, variable
from exactstab.kernel.logic.theorems import TermNode

a, b, n, x, y, z = map(variable, "abnxyz")


def ratio(p, q):
    return number(fmpq(p, q))


def inv(term):
    return make_term("inv", as_term(term))


def call(name, *args):
    return make_term("apply", *args, label=name)


class ProofDraft:
    def __init__(self):
        self.indices, self.steps = {}, []

    def index_terms(self, value):
        """The value, with each term in it replaced by its index in the table."""
        match value:
            case Term():
                for term in list_subterms([value]):
                    self.indices.setdefault(term, len(self.indices))
                return self.indices[value]
            case Product() | Multiple():
                return type(value)(*(self.index_terms(getattr(value, name)) for name in value.__struct_fields__))
            case dict():
                return {key: self.index_terms(item) for key, item in value.items()}
            case list() | tuple():
                return tuple(map(self.index_terms, value))
        return value

    def add_step(self, rule, **fields):
        self.steps.append(rule(**self.index_terms(fields)))
        return len(self.steps) - 1

    def add_trusted_premise(self, conclusion, *hypotheses):
        """Add a trusted premise: `conclusion` under exactly `hypotheses`."""
        contradiction = self.add_step(Trust, solver="z3", hypotheses=hypotheses)
        return self.add_step(Logic, hypotheses=[make_term("or")], conclusion=conclusion, by=[contradiction])

    def add_linear_step(self, conclusion, *inequalities):
        """Add a step that proves `conclusion` because `inequalities` sum to a contradiction."""
        products = [Product(ONE, ONE, [inequality]) for inequality in inequalities]
        return self.add_step(Polynomial, conclusion=conclusion, products=products)

    def build_table(self):
        return tuple(TermNode(term.op, tuple(map(self.indices.get, term.args)), term.label) for term in self.indices)

    def build_proof(self, **fields):
        fields = self.index_terms(fields)
        return Proof(terms=self.build_table(), steps=tuple(self.steps), **fields)

    def derive_last_theorem(self):
        """The theorem that the kernel derives from the last step."""
        return judge_statement(Statement((), ()), "unknown", self.build_proof()).scope.theorems[-1]


def apply_rule(rule, **fields):
    draft = ProofDraft()
    draft.add_step(rule, **fields)
    return draft.derive_last_theorem()


def get_sequent(theorem):
    return set(theorem.hypotheses), theorem.conclusion


def save_statement(hypotheses, conclusions) -> SavedStatement:
    draft = ProofDraft()
    hypotheses, conclusions = draft.index_terms((hypotheses, conclusions))
    return SavedStatement(terms=draft.build_table(), hypotheses=hypotheses, conclusions=conclusions)


def create_claim(hypotheses, conclusions, status="unknown", proof=None, **fields):
    """A certificate of format 1, unless `fields` says otherwise."""
    defaults = {"format": 1, "trusts": (), "counterexample": None, "seconds": 0.0}
    statement = save_statement(hypotheses, conclusions)
    return ClaimCertificate(status=status, input=statement, evidence=proof or Proof(), **defaults | fields)


def prove_on_trust(conclusion):
    draft = ProofDraft()
    return draft.build_proof(results=[draft.add_trusted_premise(conclusion)])


def prove_by_arithmetic(fact, **fields):
    draft = ProofDraft()
    return draft.build_proof(results=[draft.add_linear_step(fact, negation(fact))], **fields)


def replay_after_round_trip(certificate):
    """Encode, decode and accept `certificate`, and return what was not replayed."""
    return accept_certificate(decode_certificate(msgspec.json.encode(certificate)), 1).not_replayed
