"""`exactstab bound`."""

from dataclasses import MISSING, fields
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from exactstab.cli.output import OutputWriter
from exactstab.cli.progress import show_progress
from exactstab.errors import InputError
lazy from exactstab import stability
lazy from exactstab.stability import algorithms
lazy from exactstab.stability.algorithms import Algorithm

_ALGORITHMS = {
    "erm": "StronglyConvexERM",
    "regularised-erm": "RegularisedERM",
    "gd": "FullBatchDescent",
    "sgd-shuffle": "ShuffledSGD",
    "sgd-replacement": "SGDWithReplacement",
    "private": "PrivatePrediction",
}


def _create_option(description: str, *names: str) -> Any:
    return typer.Option(*names, metavar="VALUE", help=description)


def bound(
    n: Annotated[str | None, _create_option("The number of samples, such as 1e6 or 2^20.", "--n", "-n")] = None,
    gamma: Annotated[str | None, _create_option("The uniform stability, such as 1/sqrt(n).")] = None,
    delta: Annotated[str | None, _create_option("The probability that a bound may fail.")] = None,
    loss_range: Annotated[tuple[str, str], typer.Option(metavar="LOW HIGH", help="The range of the loss.")] = (
        "0",
        "1",
    ),
    target: Annotated[str | None, _create_option("An error to reach. Leave out --n or --gamma to find it.")] = None,
    schedule: Annotated[Literal["tuned", "paper"], typer.Option(help="The schedule of the recursion.")] = "tuned",
    algorithm: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"In place of --gamma: {', '.join(_ALGORITHMS)}.")
    ] = None,
    strong_convexity: Annotated[str | None, _create_option("erm: λ, of each loss.")] = None,
    regularisation: Annotated[
        str | None, _create_option("regularised-erm: λ in λ/2 |w|^2.", "--regularisation", "--regularization")
    ] = None,
    lipschitz: Annotated[str | None, _create_option("The losses' Lipschitz constant; by default 1.")] = None,
    radius: Annotated[str | None, _create_option("regularised-erm, gd: of the domain; by default 1.")] = None,
    smoothness: Annotated[str | None, _create_option("gd, sgd: σ, the gradients' Lipschitz constant.")] = None,
    step: Annotated[str | None, _create_option("gd, sgd: the step size, a formula in t, or a list [a, b].")] = None,
    steps: Annotated[str | None, _create_option("gd, sgd-replacement: how many.")] = None,
    passes: Annotated[str | None, _create_option("sgd: how many, over the data.")] = None,
    batch: Annotated[str | None, _create_option("sgd: the batch size; by default 1.")] = None,
    drop_last: Annotated[bool, typer.Option("--drop-last", help="sgd-shuffle: skip a short batch.")] = False,
    epsilon: Annotated[str | None, _create_option("private: ε, of each prediction.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw to .png, .svg or .pdf.")] = None,
    against: Annotated[Literal["n", "delta"], typer.Option(help="What the plot varies.")] = "n",
    *,
    writer: OutputWriter,
) -> None:
    """List the certified bounds on the estimation error of a uniformly stable algorithm.

    Each VALUE is a number, or a formula in n.
    """
    writer.validate_paths(plot_path=plot)
    selected_algorithm = _create_algorithm(
        algorithm,
        strong_convexity=strong_convexity,
        regularisation=regularisation,
        lipschitz=lipschitz,
        radius=radius,
        smoothness=smoothness,
        step=step and _parse_step_sizes(step),
        steps=steps,
        passes=passes,
        batch=batch,
        drop_last=drop_last or None,
        epsilon=epsilon,
    )
    with show_progress("Computing the bounds"):
        result = stability.bound(
            n, gamma, delta, algorithm=selected_algorithm, loss_range=loss_range, target=target, schedule=schedule
        )
    writer.write_and_exit(result, plot, partial(result.plot, against=against))


def _create_algorithm(name: str | None, **options: object) -> Algorithm | None:
    given = {key: value for key, value in options.items() if value is not None}
    if name is None and not given:
        return None
    key = str(name).lower().replace("_", "-").replace("ized", "ised")
    if key not in _ALGORITHMS:
        problem = (
            f"There is no algorithm named {name}" if name else f"{_format_flag(next(iter(given)))} needs an algorithm"
        )
        raise InputError(f"{problem}. Give --algorithm and one of: {', '.join(_ALGORITHMS)}.")
    algorithm_class = getattr(algorithms, _ALGORITHMS[key])
    is_required_by_option = {field.name: field.default is MISSING for field in fields(algorithm_class)}
    usage = f"It takes {', '.join(map(_format_flag, is_required_by_option))}."
    if unexpected := [option for option in given if option not in is_required_by_option]:
        raise InputError(f"{_format_flag(unexpected[0])} does not apply to {key}. {usage}")
    if missing := [
        option for option, is_required in is_required_by_option.items() if is_required and option not in given
    ]:
        raise InputError(f"{key} needs {_format_flag(missing[0])}. {usage}")
    algorithm: Algorithm = algorithm_class(**given)
    return algorithm


def _parse_step_sizes(value: str) -> str | list[str]:
    """Split a value in brackets at the commas outside parentheses. Return any other value unchanged."""
    items, depth = [""], 0
    for character in value.strip().removeprefix("[").removesuffix("]"):
        depth += (character == "(") - (character == ")")
        if character == "," and not depth:
            items.append("")
        else:
            items[-1] += character
    return items if value.lstrip().startswith("[") else value


def _format_flag(option: str) -> str:
    return "--" + option.replace("_", "-")
