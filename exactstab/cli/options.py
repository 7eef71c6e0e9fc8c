"""The options that several commands share, and the expansion of option groups."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

TimeLimit = Annotated[
    float, typer.Option(min=0, metavar="SECONDS", help="The time limit for each number or statement.")
]
Fragment = Annotated[bool, typer.Option("--fragment", help="With -o FILE.tex: LaTeX to \\input.")]
Force = Annotated[bool, typer.Option("--force", help="Replace output files that exactstab did not write.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def expand_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of each dataclass parameter as options, and pass `command` an instance."""
    parameters = signature(command).parameters
    group_names = [name for name in parameters if is_dataclass(parameters[name].annotation)]
    groups = {name: signature(parameters[name].annotation).parameters for name in group_names}

    @wraps(command)
    def invoke_command(**arguments: Any) -> None:
        for name, fields in groups.items():
            arguments[name] = parameters[name].annotation(*map(arguments.pop, fields))
        command(**arguments)

    expanded = (field for name, p in parameters.items() for field in groups.get(name, {name: p}).values())
    vars(invoke_command)["__signature__"] = Signature([p.replace(kind=Parameter.KEYWORD_ONLY) for p in expanded])
    return invoke_command
