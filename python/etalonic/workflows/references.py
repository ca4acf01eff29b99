"""Reference situations, linguistic terms, and the diagnosing network."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from etalonic._typing import FilePath
from etalonic.analysis.diagnosis import Diagnosis, learn_diagnosis
from etalonic.analysis.terms import Terms
from etalonic.analysis.training_set import Audit, audit
from etalonic.errors import InputError, naming
from etalonic.io.cells import name_key
from etalonic.io.defects import read_defects
from etalonic.io.limits import read_limits
from etalonic.io.selection import no_such_column
from etalonic.io.table import Table
from etalonic.io.writer import write_table
from etalonic.workflows.columns import choose_inputs, describe_left_out
from etalonic.workflows.curves import Curves, Search, fit_curves
from etalonic.workflows.scores import UNKNOWN


@dataclass(frozen=True)
class References:
    """What was asked for; the rest is empty.

    Attributes
    ----------
    from_data
        The factors whose terms come from the table, and not from limits.
    diagnosed
        How many rows of the table get each diagnosis.
    """

    curves: Curves | None
    terms: dict[str, Terms]
    from_data: list[str]
    diagnosis: Diagnosis | None
    diagnosed: dict[str, int]
    audit: Audit | None
    notes: list[str]
    output: FilePath | None
    set_output: FilePath | None


def references(
    table: Table | None,
    search: Search | None = None,
    *,
    defects: FilePath | None = None,
    limits: FilePath | None = None,
    normal: bool = False,
    ignore: Sequence[str] | None = None,
    output: FilePath | None = None,
    set_output: FilePath | None = None,
) -> References:
    """A factor without `limits` gets its terms from the table, perhaps one of `normal` running."""
    for lacking, message in (
        (table is None and not limits, "give a table of observed situations, or --limits"),
        (table is None and (search or normal), "a curve and --normal need a table"),
        ((output or set_output) and not defects, "-o and --training-set need --defects"),
        (ignore and (search or defects), "a curve and --defects name their columns; drop --ignore"),
    ):
        if lacking:
            raise InputError(message)
    curves = fit_curves(table, search) if table and search else None
    given = read_limits(limits) if limits else {}
    measured = [name for name in table.names if table.kind(name) != "text"] if table else []
    spelling = {name_key(name): name for name in [*given, *measured]}
    terms = {spelling[name_key(name)]: own for name, own in given.items()}
    words = read_defects(defects, spelling.values()) if defects else None
    notes = [*(table.notes if table else ()), *(words.notes if words else ())]

    used = words.factors if words else [curves.against, curves.objective] if curves else None
    observed = _observed(table, used, ignore, notes) if table else pd.DataFrame()
    observed = observed.drop(curves.excluded if curves else [])
    if unknown := [name for name in used or () if name not in terms and name not in observed]:
        absent = no_such_column(unknown[0], list(spelling.values()))
        raise InputError(f"{defects}: a factor needs limits or readings, but {absent}")
    from_data = {}
    for name, readings in observed.select_dtypes("number").items():
        # The audit names a constant column, which matters only if a defect table uses it.
        if name not in terms and (words or (not curves and readings.nunique() > 1)):
            with naming(name):
                from_data[name] = Terms.from_data(readings, normal=normal)
    terms |= from_data
    if words:
        terms = {factor: terms[factor] for factor in words.factors}

    diagnosis = learn_diagnosis(words, terms) if words else None
    if diagnosis and set_output:
        write_table(diagnosis.to_frame().fillna(UNKNOWN), set_output)
    if diagnosis and output:
        diagnosis.model.save(output)
    findings = _audit_table(table, observed, search) if table and not observed.empty else None
    return References(
        curves=curves,
        terms=terms,
        from_data=list(from_data),
        diagnosis=diagnosis,
        diagnosed=_diagnosed(diagnosis, observed),
        audit=findings,
        notes=notes,
        output=output,
        set_output=set_output,
    )


def _observed(
    table: Table, used: list[str] | None, ignore: Sequence[str] | None, notes: list[str]
) -> pd.DataFrame:
    """The columns in use, or else all that could be factors."""
    if used is not None:
        names = [name for name in used if name in table.names]
        return pd.DataFrame({name: table.numbers(name) for name in names}, table.rows)
    names, left_out = choose_inputs(table, None, ignore, ())
    if left_out:
        notes.append(f"Not factors: {describe_left_out(left_out)}.")
    return table.to_frame(names)


def _diagnosed(diagnosis: Diagnosis | None, observed: pd.DataFrame) -> dict[str, int]:
    if diagnosis is None or set(diagnosis.table.factors) - set(observed):
        return {}
    answers = pd.Series(diagnosis.model.predict(observed.dropna()), dtype=object).fillna(UNKNOWN)
    return dict(
        answers.value_counts().reindex([*diagnosis.table.defects, UNKNOWN], fill_value=0).items()
    )


def _audit_table(table: Table, observed: pd.DataFrame, search: Search | None) -> Audit:
    """Groups count as classes. Rows are copies only if they agree in the unused columns too."""
    by = table.select_one(search.by) if search and search.by else None
    groups = table.to_frame([by]).loc[observed.index] if by else None
    found = audit(observed, groups, classes=bool(by))
    if found.duplicates:
        cells = table.as_written()
        named = cells.columns[:1].difference(observed.columns)  # a sample's name or time
        copies = set(cells.index[cells.drop(columns=named).duplicated()])
        found = replace(found, duplicates=[row for row in found.duplicates if row in copies])
    return replace(found, conflicts=[], giveaways={})
