"""The training-set audit in words."""

from collections.abc import Iterator

from etalonic.analysis.training_set import IMBALANCE, ROWS_PER_INPUT, Audit
from etalonic.report.document import Block, Heading, Notice, Paragraph, cell_text
from etalonic.wording import listed, listed_rows, listed_with


def describe_audit(audit: Audit) -> Iterator[Block]:
    yield Heading("Audit of the training set")
    findings = list(_findings(audit))
    yield from map(Paragraph, findings)
    if audit.giveaways:
        yield Notice(
            f"Inputs that all but determine the target: {listed(list(audit.giveaways), 4)}. "
            "If one is known only once the target is, leave it out with --ignore."
        )
    elif not findings:
        yield Paragraph("No imbalance, outliers, duplicates, constant columns or drift.")


def _findings(audit: Audit) -> Iterator[str]:
    if audit.rows < ROWS_PER_INPUT * audit.inputs:
        yield f"Few rows: {audit.rows} for {audit.inputs} inputs may not represent the process."
    if audit.balance and max(audit.balance.values()) >= IMBALANCE * min(audit.balance.values()):
        rarest_first = dict(reversed(audit.balance.items()))
        yield f"Unbalanced classes, the rarest first: {listed_with(rarest_first)}."
    if audit.missing:
        yield f"Empty cells: {sum(audit.missing.values())}, in {listed(list(audit.missing), 4)}."
    if audit.constant:
        yield f"Constant columns: {listed(audit.constant)}."
    if audit.outliers:
        worst = [
            f"{found.column} ({cell_text(found.values[0])} in row {found.rows[0]}"
            + (f" and {len(found.rows) - 1} more)" if len(found.rows) > 1 else ")")
            for found in audit.outliers
        ]
        yield f"Outliers, kept as they are: {listed(worst, 4)}."
    if audit.duplicates:
        yield f"Copies of an earlier row: {listed_rows(audit.duplicates)}."
    if audit.conflicts:
        yield f"An earlier row's inputs with another class: {listed_rows(audit.conflicts)}."
    if audit.drift:
        yield f"Drift along the rows: {listed(list(audit.drift), 4)}."
