import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from etalonic.cli.options import AsJson, Report
from etalonic.errors import InputError


def _names(description: str) -> object:
    return Option(metavar="A,B,...", help=f"For a new study: {description}")


def decide(
    study: Annotated[Path, Argument(help="A YAML study, a workbook or a CSV matrix.")],
    criteria: Annotated[list[str] | None, _names("its criteria; 'a>b' puts b under a.")] = None,
    alternatives: Annotated[list[str] | None, _names("what to choose from.")] = None,
    experts: Annotated[list[str] | None, _names("the members of a group.")] = None,
    goal: Annotated[str, Option(help="For a new study: its title.")] = "",
    ask: Annotated[
        bool, Option("--ask", help="Ask the open questions, saving each answer.")
    ] = False,
    expert: Annotated[str | None, Option(help="Who is answering, in a group.")] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Copy the study to a new .yaml, .xlsx or .csv file."),
    ] = None,
    mode: Annotated[str | None, Option(help="distributive (default), ideal or product.")] = None,
    method: Annotated[str | None, Option(help="eigenvector (default) or geometric_mean.")] = None,
    random_index: Annotated[
        str | None, Option(help="alonso_lamata (default), saaty1980, saaty2005 or donegan_dodd.")
    ] = None,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Choose among alternatives, or weigh criteria, by pairwise comparison.

    With --criteria or --alternatives, writes STUDY as a template to fill in.
    """
    from dataclasses import replace

    from etalonic.cli.output import present
    from etalonic.cli.questions import Questioner
    from etalonic.io.study import read_study
    from etalonic.io.yaml_document import is_yaml
    from etalonic.report.decision import describe, describe_saved
    from etalonic.workflows import deciding

    given = {"mode": mode, "method": method, "random_index": random_index}
    settings: dict[str, Any] = {key: value for key, value in given.items() if value}
    new = criteria or alternatives
    if (goal or experts) and not new:
        raise InputError("--goal and --experts describe a new study; add its --criteria")
    if expert and not ask:
        raise InputError("--expert says who answers the questions; add --ask")
    if ask and (new or output) and not is_yaml(output or study):
        raise InputError(f"answers are saved as YAML, so {output or study} must end in .yaml")
    if report and (new or output) and not ask:
        raise InputError("--report is for a decision, not for writing a template or a copy")

    if new:
        outline = deciding.outline(goal, _split(criteria), _split(alternatives), _split(experts))
        deciding.write_new(replace(outline, **settings), study)
    if output:
        deciding.write_new(replace(read_study(study), **settings), output)
    path = output or study
    if ask:
        try:
            deciding.ask_and_save(path, expert, Questioner())
        except EOFError:
            again = shlex.join([str(path), "--ask", *(("--expert", expert) if expert else ())])
            print(f"\nSaved. To go on: etalonic decide {again}", file=sys.stderr)
            return
    elif new or output:
        present({"study": str(path)}, describe_saved, as_json, None)
        return
    present(deciding.decide_file(path, **settings), describe, as_json, report)


def _split(lists: list[str] | None) -> list[str]:
    return [name for names in lists or () for name in names.split(",") if name.strip()]
