"""Grading products: quality levels, screening, and the grading network."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from etalonic._typing import FilePath, Progress
from etalonic.analysis.quality import GRADE, LEVEL, Quality, Specification
from etalonic.analysis.screening import Screening, screen
from etalonic.analysis.training_set import Audit
from etalonic.errors import InputError
from etalonic.io.table import Table
from etalonic.io.writer import write_beside
from etalonic.model import Model
from etalonic.workflows.columns import choose_inputs
from etalonic.workflows.dataset import Dataset, prepare
from etalonic.workflows.fitting import with_numbered_classes
from etalonic.workflows.grading_network import GradingNetwork
from etalonic.workflows.validation import Validation, validate

_ROWS_TO_LEARN_FROM = 10


@dataclass(frozen=True)
class TrainedNetwork:
    target: str
    sizes: tuple[int, ...]
    inputs: list[str]
    validation: Validation | None
    audit: Audit
    model: Model = field(repr=False)


@dataclass(frozen=True)
class Grading:
    """`rows` are the file's row numbers of the products in `quality`, and `samples` their names."""

    rows: list[int]
    samples: list[str | None] | None
    quality: Quality | None
    screening: Screening | None
    screened_against: str | None
    network: TrainedNetwork | None
    notes: list[str]
    specification_notes: list[str]
    output: FilePath | None
    table_output: FilePath | None
    specification: Specification = field(repr=False)


def grade(
    table: Table,
    specification: Specification | None = None,
    target: str | None = None,
    *,
    ignore: Sequence[str] | None = None,
    group: str | None = None,
    screened: bool = False,
    tied: bool = False,
    folds: int = 5,
    output: FilePath | None = None,
    table_output: FilePath | None = None,
    progress: Progress | None = None,
) -> Grading:
    """The network learns `target`, or else the quality level if there is an `output` to save."""
    specification = _respelled(specification or Specification(), table)
    indicators = [indicator.name for indicator in specification.indicators]
    groups = {indicator.name: indicator.group for indicator in specification.indicators}
    for lacking, message in (
        (not (indicators or target), "give --target, or a --spec with indicators, or both"),
        (table_output and not indicators, "--table needs a --spec with indicators"),
        (tied and not any(groups.values()), "--tied needs a --spec with groups"),
        (
            (screened or tied) and not (target or output),
            "--screened and --tied need --target or -o",
        ),
        (group and not target, "--group needs --target"),
    ):
        if lacking:
            raise InputError(message)

    readings = pd.DataFrame({name: table.numbers(name) for name in indicators}, table.rows)
    quality = specification.assess(readings) if indicators else None
    if target:
        data = prepare(table, [table.select_one(target)], indicators, ignore, group)
    else:
        assert quality is not None
        inputs, _ = choose_inputs(table, indicators, ignore, ())
        levels = quality.products[[LEVEL]].dropna()
        graded = readings.loc[levels.index, inputs]
        data = Dataset(graded, levels, "quantities", "", None, {}, table.notes)
    ranges = {name: own for name, own in specification.ranges.items() if name in data.inputs}
    notes = list(data.notes)
    if unused := [name for name in specification.ranges if name not in ranges]:
        notes.append(f"Ranges of columns that are not indicators: {', '.join(unused)}.")

    classes = _classes(data, quality)
    screening = None if classes is None else screen(data.inputs.loc[classes.index], classes, ranges)
    if classes is None and (screened or target):
        need = f"{_ROWS_TO_LEARN_FROM} rows in two or more classes, from --target or from grades"
        if screened:
            raise InputError(f"--screened needs {need}")
        notes.append(f"No screening: it needs {need}.")
    network = None
    if target or output:
        design = GradingNetwork(ranges, classes if screened else None, groups if tied else None)
        network = _train(design, data, table.source, folds, progress)
    if quality and table_output:
        write_beside(table, quality.to_frame().reset_index(drop=True), table_output)
    if network and output:
        network.model.save(output)
    return Grading(
        rows=table.rows.tolist(),
        samples=_sample_names(table, indicators),
        quality=quality,
        screening=screening,
        screened_against=None if classes is None else classes.name,
        network=network,
        notes=notes,
        specification_notes=list(specification.notes),
        output=output,
        table_output=table_output,
        specification=specification,
    )


def _respelled(specification: Specification, table: Table) -> Specification:
    """With the table's own spelling of each name."""
    names = table.match([indicator.name for indicator in specification.indicators])
    pairs = zip(specification.indicators, names, strict=True)
    ranges = zip(
        table.match(list(specification.ranges)), specification.ranges.values(), strict=True
    )
    indicators = [replace(indicator, name=name) for indicator, name in pairs]
    return replace(specification, indicators=indicators, ranges=dict(ranges))


def _classes(data: Dataset, quality: Quality | None) -> pd.Series | None:
    if data.task == "classes":
        classes = data.targets.iloc[:, 0]
    elif quality and GRADE in quality.products:
        classes = quality.products[GRADE].loc[data.inputs.index].dropna()
    else:
        return None
    return classes if len(classes) >= _ROWS_TO_LEARN_FROM and classes.nunique() > 1 else None


def _train(
    design: GradingNetwork, data: Dataset, source: str, folds: int, progress: Progress | None
) -> TrainedNetwork:
    if len(data.inputs) < _ROWS_TO_LEARN_FROM:
        raise InputError(
            f"{source}: a network needs {_ROWS_TO_LEARN_FROM} graded rows, not {len(data.inputs)}"
        )
    audit, validation = data.audit(), None
    if folds:
        validation = validate(
            "network",
            lambda part: design.fit(part)[0],
            data,
            folds=folds,
            drifts=bool(audit.drift),
            progress=progress,
        )
    model, sizes = design.fit(data)
    model = with_numbered_classes(model)
    inputs = [column.name for column in model.inputs]
    return TrainedNetwork(data.targets.columns[0], sizes, inputs, validation, audit, model)


def _sample_names(table: Table, indicators: list[str]) -> list[str | None] | None:
    """The first column, if it tells every row apart and is no indicator."""
    first = table.names[0]
    if first in indicators or table.count_distinct(first) < len(table) or not indicators:
        return None
    return list(table.labels(first, exact=True))
