"""What `etalonic grade` says."""

from collections.abc import Iterator
from itertools import compress

from etalonic.analysis.quality import GRADE, LEVEL, Quality
from etalonic.analysis.screening import SIGNIFICANCE, STRONG, Screening
from etalonic.report.audit import describe_audit
from etalonic.report.document import (
    Block,
    Document,
    Heading,
    Notice,
    Paragraph,
    Plot,
    Table,
    cell_text,
    saved_to,
)
from etalonic.report.scores import plot_answers
from etalonic.report.validation import describe_validation
from etalonic.wording import listed, listed_with
from etalonic.workflows.grade import Grading, TrainedNetwork

_PRODUCTS_AMONG_MORE, _PRODUCTS_ALONE, _LINKS_SHOWN, _LINKS_ON_PAGE = 10, 200, 5, 40


def describe(grading: Grading) -> Document:
    return Document("Grading", list(_summary(grading)), lambda: _details(grading))


def _summary(grading: Grading) -> Iterator[Block]:
    yield from map(Notice, grading.specification_notes)
    yield from map(Paragraph, grading.notes)
    if grading.quality:
        yield from _quality(grading, grading.quality)
    if grading.screening:
        yield from _screening(grading.screening, grading.screened_against)
    if grading.network:
        yield from _network(grading, grading.network)


def _quality(grading: Grading, quality: Quality) -> Iterator[Block]:
    products = quality.products.reset_index(names="row")
    if grading.samples:
        products.insert(1, "sample", grading.samples)
    most = _PRODUCTS_AMONG_MORE if grading.network or grading.table_output else _PRODUCTS_ALONE
    yield Heading("Quality")
    yield Paragraph(f"The base product's determining indicator is {cell_text(quality.base)}.")
    cut_short = f"The first {most} of {len(products)} products" * (len(products) > most)
    yield Table.of(products.head(most), cut_short)
    if GRADE in products and products[GRADE].notna().any():
        counts = products.sort_values(LEVEL, ascending=False)[GRADE].value_counts(sort=False)
        yield Paragraph(f"Grades: {listed_with(counts)}.")
    if ungraded := products.row[products[LEVEL].isna()].tolist():
        yield Notice(f"Rows without a quality level, for an empty cell: {listed(ungraded)}.")
    if quality.beyond:
        places = {name: f"rows {listed(rows, 3)}" for name, rows in quality.beyond.items()}
        yield Notice(f"Readings outside their span, scored as its end: {listed_with(places, 4)}.")
    if grading.table_output:
        yield Paragraph(f"Written to {grading.table_output}.")
    elif cut_short:
        yield Paragraph("--table FILE.csv or --table FILE.xlsx writes every row.")


def _screening(screening: Screening, against: str | None) -> Iterator[Block]:
    yield Heading(f"Ranges screened against {against}")
    rule = f"|r| > {STRONG} with p < {SIGNIFICANCE}"
    if not any(screening.informative.values()):
        yield Notice(f"No range is informative ({rule}) for any class.")
    else:
        for (name, features), r in zip(screening.informative.items(), screening.r.T, strict=True):
            negative = set(compress(screening.features, r < 0))
            signs = [f"not {feature}" if feature in negative else feature for feature in features]
            yield Paragraph(f"Informative for {name}: {listed(signs) or 'nothing'}.")
    yield _links(screening, _LINKS_SHOWN, "The strongest links of each class")
    if screening.uncovered:
        yield Notice(f"Readings in none of the given ranges: {listed_with(screening.uncovered)}.")


def _links(screening: Screening, most: int, caption: str) -> Table:
    links = screening.to_frame().dropna().groupby("class", sort=False).head(most)
    links = links.rename(columns={"feature": "range", "stars": ""})
    return Table.of(links, f"{caption} (* p < 0.05, ** p < 0.01)")


def _network(grading: Grading, network: TrainedNetwork) -> Iterator[Block]:
    yield Heading(f"Network for {network.target}")
    sizes = "-".join(map(str, network.sizes))
    yield Paragraph(f"{sizes}, with logistic hidden units, from {network.audit.rows} rows.")
    yield Paragraph(f"Indicators: {listed(network.inputs)}.")
    if network.validation:
        yield from describe_validation(network.validation)
    yield saved_to(grading.output)
    yield from describe_audit(network.audit)


def _details(grading: Grading) -> Iterator[Block]:
    from etalonic.report.grade_plots import plot_quality, plot_screening

    yield Heading("Details")
    if grading.quality:
        figure = plot_quality(grading.quality, grading.specification.grades)
        yield Plot(figure, "Quality levels, and each group's spread around the base product")
    if grading.screening:
        yield Plot(plot_screening(grading.screening), "The strongest ranges' r with each class")
    if grading.network and (held := grading.network.validation):
        yield from plot_answers(held.task, held.truth, held.predicted, "Held-out predictions")
    if grading.screening:
        yield _links(grading.screening, _LINKS_ON_PAGE, f"Up to {_LINKS_ON_PAGE} links per class")
    if grading.quality:
        yield Table(
            ["group", "indicator", "better", "base", "span", "weight"],
            [
                [i.group, i.name, _range(i.better), i.base, _range(i.ends), i.weight]
                for i in grading.specification.indicators
            ],
            "The specification as read; weights are shares of the whole",
        )


def _range(ends: str | tuple[float, float]) -> str:
    return ends if isinstance(ends, str) else " to ".join(map(cell_text, ends))
