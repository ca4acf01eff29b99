"""From a study's file to a decision, and the ways of getting that file filled in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from etalonic._typing import FilePath
from etalonic.ahp.decision import Decision, decide
from etalonic.ahp.interview import Question, interview
from etalonic.ahp.study import Expert, Study
from etalonic.errors import InputError, naming
from etalonic.io.cells import text_of
from etalonic.io.study import read_study, to_yaml, write_study
from etalonic.io.study.answers import Names
from etalonic.io.yaml_document import is_yaml


def decide_file(path: FilePath, **settings: Any) -> Decision:
    """Decide the study in a file, with any of its mode, method and random_index overridden."""
    study = replace(read_study(path), **settings)
    with naming(path):
        return decide(study)


def outline(
    goal: str, branches: Sequence[str], alternatives: Sequence[str], experts: Sequence[str]
) -> Study:
    """A study with no answers. A branch is a criterion, or a path such as "quality > gluten"."""
    parts: dict[str, dict[str, None]] = {"": {}}
    for branch in branches:
        path = [text_of(name) for name in branch.split(">")]
        for parent, name in zip(["", *path], path, strict=False):
            parts.setdefault(parent, {})[name] = None
    return Study(
        goal=goal,
        criteria=list(parts.pop("")),
        subcriteria={parent: list(names) for parent, names in parts.items()},
        alternatives=[text_of(name) for name in alternatives],
        experts=[Expert(name=text_of(name)) for name in experts or [""]],
    )


def write_new(study: Study, path: Path) -> None:
    if path.exists():
        raise InputError(f"will not write over {path}, which may hold answers; give another name")
    write_study(study, path)


def ask_and_save(path: Path, expert: str | None, ask: Callable[[Question], float]) -> None:
    """Ask what one expert has yet to answer, and rewrite the file after each answer."""
    study = read_study(path)
    if not _safe_to_rewrite(path, study):
        raise InputError(
            f"saving answers in {path} would lose its comments or layout; "
            "add -o ANSWERS.yaml to work on a copy"
        )
    names = Names((member.name for member in study.experts), "expert")
    if expert is None and len(names.names) > 1:
        raise InputError(f"say who is answering with --expert: {', '.join(names.names)}")
    member = study.experts[0 if expert is None else names.position(expert)]
    for answered in interview(study, member, ask):
        latest = read_study(path)  # other members may be answering in the same file
        experts = [answered if other.name == member.name else other for other in latest.experts]
        write_study(replace(latest, experts=experts), path)


def _safe_to_rewrite(path: Path, study: Study) -> bool:
    if not is_yaml(path):
        return False
    ours = {line.strip() for line in to_yaml.document(study).splitlines()}
    return all(line.strip() in ours for line in path.read_bytes().splitlines() if b"#" in line)
