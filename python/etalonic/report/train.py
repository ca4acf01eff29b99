"""What `etalonic train` says."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from etalonic import iei
from etalonic.report.audit import describe_audit
from etalonic.report.document import (
    Block,
    Document,
    Heading,
    Listing,
    Notice,
    Paragraph,
    Table,
    saved_to,
)
from etalonic.report.fuzzy import list_rules, plot_rules
from etalonic.report.scores import plot_answers
from etalonic.report.validation import describe_validation
from etalonic.wording import listed
from etalonic.workflows.train import Training

_CHECKLISTS_SHOWN = 8


def describe(training: Training) -> Document:
    def details() -> Iterator[Block]:
        yield from _whole_model(training)
        if (held := training.validation) and held.task != "labels":
            yield Heading("Held-out predictions")
            yield from plot_answers(held.task, held.truth, held.predicted, "Predictions")
        yield Heading("Inputs")
        yield Table(["input", "from", "to", "categories"], list(_inputs(training)))

    return Document(f"Predicting {listed(training.targets)}", list(_summary(training)), details)


def _summary(training: Training) -> Iterator[Block]:
    hint = "" if training.reason == "as asked" else "; --task overrides this"
    yield Paragraph(f"Task: {training.task} ({training.reason}{hint}).")
    yield Paragraph(f"Model: {training.kind}, from {training.audit.rows} rows.")
    yield Paragraph(f"Inputs: {listed(training.inputs)}.")
    yield from map(Paragraph, training.notes)
    if training.validation:
        yield from describe_validation(training.validation)
    yield from (Notice(f"Warning: {caution}") for caution in training.cautions)
    yield saved_to(training.output)
    yield from describe_audit(training.audit)
    if training.kind == "tree":
        yield from _checklists(training)
    elif training.kind == "fuzzy":
        yield from list_rules(training.estimator, training.model.steps.feature_names)


def _checklists(training: Training) -> Iterator[Block]:
    tree = iei.checklists(training.model)
    yield Heading("Checklists")
    shown = replace(tree, containers=tree.containers[:_CHECKLISTS_SHOWN])
    yield Listing(shown.describe(missing=bool(training.audit.missing)))
    if shown != tree:
        yield Paragraph(f"The page of --report has all {len(tree.containers)}.")


def _whole_model(training: Training) -> Iterator[Block]:
    if training.kind == "tree":
        tree = iei.checklists(training.model)
        if rest := tree.containers[_CHECKLISTS_SHOWN:]:
            yield Heading("The other checklists")
            yield Listing(replace(tree, containers=rest).describe(bool(training.audit.missing)))
    elif training.kind == "fuzzy":
        steps = training.model.steps
        features = pd.DataFrame(steps.transform(training.table), columns=steps.feature_names)
        yield from plot_rules(training.estimator, features)


def _inputs(training: Training) -> Iterator[list[object]]:
    for name, categories, low, high in training.model.inputs:
        yield [name, "", "", listed(categories)] if categories else [name, low, high, ""]
