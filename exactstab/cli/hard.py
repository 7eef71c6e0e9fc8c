"""`exactstab hard`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from exactstab.cli.classes import ClassArgument, ClassLoader, get_source_file
from exactstab.cli.output import OutputWriter
from exactstab.cli.progress import show_progress
from exactstab.errors import InputError
from exactstab.runtime import user_code
lazy from exactstab import replicability
lazy from exactstab.classes import HypothesisClass
lazy from exactstab.classes.loading import split_spec
lazy from exactstab.replicability import learners
lazy from exactstab.replicability.learners.protocol import Rule
lazy from exactstab.report import hard_plot

_LEARNERS = "cube|deterministic-cube|thresholds|erm|file.py:name"


def hard(
    spec: ClassArgument,
    learner: Annotated[str, typer.Option(metavar=_LEARNERS, help="One of the paper's, or your own.")] = "cube",
    n: Annotated[int, typer.Option("--n", "-n", metavar="N", help="The sample size.")] = 200,
    eps: Annotated[str, typer.Option("--eps", metavar="EPS", help="The largest loss of an accurate output.")] = "1/10",
    tolerance: Annotated[
        str, typer.Option(metavar="NUMBER", help="How far a probability may exceed 1/(k+1).")
    ] = "1/100",
    proper: Annotated[bool, typer.Option("--proper", help="The learner outputs concepts only.")] = False,
    outputs: Annotated[
        str | None, typer.Option(metavar="CLASS", help="The learner outputs members of this class only.")
    ] = None,
    size: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="Use only K pairs of the largest witness.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For k <= 2, draw the outputs over t: .pdf, .png, .svg.")
    ] = None,
    *,
    loader: ClassLoader,
    time_limit: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="For each search.")] = 60,
    writer: OutputWriter,
) -> None:
    """Find a distribution on which a learner is unstable.

    From a witness of size k, no accurate output will have a probability above 1/(k+1) plus the tolerance.
    """
    specs = [spec, learner] if outputs is None else [spec, learner, outputs]
    writer.validate_paths(map(get_source_file, specs), plot)
    H, F = loader.load_classes(spec, outputs)
    file, name = split_spec(learner)
    user_code_context = nullcontext if name is None else user_code.guard_user_code
    with show_progress("Searching for a hard distribution"), user_code_context(file):
        rule = _create_learner(learner, H, eps) if name is None else _load_learner(file, name)
        witness = replicability.find_witness(H, proper=proper, outputs=F, time_limit=time_limit)
        k = min(witness.size, size or witness.size)
        if plot:
            hard_plot.validate_witness_size(plot, k)
        pairs = replicability.check_witness(
            H, witness.anchor, witness.plus[:k], witness.minus[:k], proper=proper, outputs=F
        )
        if pairs.status == "refuted":
            raise InputError(f"The first {k} of the witness's pairs are no witness. Leave out --size.")
        result = replicability.find_hard_distribution(
            rule, pairs or witness, n=n, eps=eps, tolerance=tolerance, time_limit=time_limit
        )

    def draw_plot(path: Path, force: bool) -> None:
        with user_code_context(file):
            result.plot(path, force=force)

    writer.write_and_exit(result, plot, draw_plot)


def _create_learner(name: str, H: HypothesisClass, eps: str) -> Rule:
    match name.lower().replace("_", "-"):
        case "cube":
            return learners.CubeLearner(H, eps)
        case "deterministic-cube":
            return learners.DeterministicCubeLearner(H, eps)
        case "threshold" | "thresholds":
            return learners.ThresholdLearner(H, eps)
        case "erm":
            return learners.ERM(H)
    raise InputError(f"There is no learner {name!r}. Choose from {_LEARNERS.replace('|', ', ')}.")


def _load_learner(file: str, name: str) -> Rule:
    rule: Rule | None = user_code.load_definitions(file).get(name)
    if rule is None:
        raise InputError(f"{file} has no learner called {name!r}. Write {file}:NAME, for a function in it.")
    return rule
