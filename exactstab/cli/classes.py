"""The CLASS argument and its options, for the commands that take a class."""

from dataclasses import dataclass
from typing import Annotated

import typer

lazy from exactstab.classes import HypothesisClass
lazy from exactstab.classes.loading import is_data_file, load_class, split_spec

ClassArgument = Annotated[
    str, typer.Argument(metavar="CLASS", help="A file, a family such as thresholds:8 or sparse:10,3, or file.py:name.")
]
ProperOption = Annotated[bool, typer.Option("--proper", help="The outputs are the class itself.")]
OutputsOption = Annotated[
    str | None, typer.Option(metavar="CLASS", help="The outputs are this class, which contains the first.")
]


def get_source_file(spec: str) -> str:
    """The file behind a CLASS argument. For a family, a name that no file has."""
    return split_spec(spec)[0]


@dataclass(frozen=True)
class ClassLoader:
    """The option group that says how to read a class file."""

    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The format, if the file's name does not say: table, sets, edges, json, dimacs, hmetis, ...",
        ),
    ] = None
    header: Annotated[
        bool | None,
        typer.Option(
            "--header/--no-header", help="Whether a table or an edge list begins with a header.", show_default=False
        ),
    ] = None
    concepts: Annotated[
        str | None,
        typer.Option(metavar="rows|columns", parser=str.lower, help="Which axis of a table holds the concepts."),
    ] = None
    neighbourhoods: Annotated[
        str | None,
        typer.Option(
            "--neighbourhoods",
            "--neighborhoods",
            metavar="out|in|undirected",
            parser=str.lower,
            help="Which closed neighbourhoods of a directed graph are the concepts.",
        ),
    ] = None

    def load_classes(self, spec: str, outputs: str | None = None) -> tuple[HypothesisClass, HypothesisClass | None]:
        """The class and its outputs. The options apply to each data file; with none, they are an error."""
        has_data_file = any(is_data_file(each) for each in (spec, outputs) if each)

        def load_spec(each: str) -> HypothesisClass:
            return load_class(each) if has_data_file and not is_data_file(each) else load_class(each, **vars(self))

        return load_spec(spec), None if outputs is None else load_spec(outputs)
