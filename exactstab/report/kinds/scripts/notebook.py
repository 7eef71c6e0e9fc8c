"""A script's statement in a notebook."""

from exactstab.kernel.logic.scripts import CheckedStatement
from exactstab.report.kinds.scripts.wording import describe_measure, get_status_label
from exactstab.report.markdown import quote_text, write_statement, write_trusted_solvers


def write_paragraph(checked: CheckedStatement) -> str:
    entry = checked.entry
    statement = write_statement(checked.statement, with_functions=False)
    for name, measure in checked.evidence.measures.items():
        statement += f", where in any class {quote_text(f'{name} is {describe_measure(measure)}')}"
    status = f"erratum: {entry.finding}" if entry.finding else get_status_label(checked)
    is_conditional = entry.assumes and entry.status != "assumed"
    assumptions = f" Assumes {', '.join(map(quote_text, entry.assumes))}." if is_conditional else ""
    return f"{quote_text(entry.name)} ({status}): {statement}.{assumptions}{write_trusted_solvers(entry.trusts)}"
