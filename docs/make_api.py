"""Writes api.md from the docstrings: `python docs/make_api.py`."""

import inspect
import pkgutil
import re
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path

import etalonic.report

PACKAGES = ["", ".iei", ".nn", ".fuzzy", ".ahp", ".analysis", ".model", ".io"]
PLOTS = [m.name for m in pkgutil.iter_modules(etalonic.report.__path__) if m.name.endswith("plots")]
INTRODUCTION = """# API reference

Made from the docstrings by `python docs/make_api.py`. Estimators also have scikit-learn's usual
methods. For the commands, run `etalonic COMMAND --help`; for C and C++, see
[embedding](embedding.md) and the headers in `cpp/include/etalonic`.
"""


def ours(value):
    return getattr(value, "__module__", "").startswith("etalonic")


def call(name, value):
    try:
        signature = inspect.signature(value)
    except ValueError:  # compiled code has none
        return f"{name}(...)"
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    return name + str(inspect.Signature(bare))


def prose(value):
    """The docstring, with NumPy-style sections as lists."""
    text = inspect.cleandoc(value.__doc__ or "")
    if value.__doc__ and is_dataclass(value) and text.startswith(f"{value.__name__}("):
        return ""
    text = re.sub(r"^(\w+)\n-{4,}$", r"\1:\n", text, flags=re.MULTILINE)
    text = re.sub(r"^(\S[^\n]*)\n    (?=\S)", r"- `\1`: ", text, flags=re.MULTILINE)
    return re.sub(r"^    (?=\S)", "  ", text, flags=re.MULTILINE) if "\n- `" in text else text


def members(owner):
    for name in dir(owner):
        member = inspect.getattr_static(owner, name)
        function = getattr(
            member, "fget", getattr(member, "__func__", getattr(member, "func", member))
        )
        if name.startswith(("_", "set_")) or not inspect.isfunction(function) or not ours(function):
            continue
        shown = call(name, getattr(owner, name)) if callable(getattr(owner, name)) else name
        summary = " ".join(inspect.cleandoc(function.__doc__ or "").split())
        yield f"- `.{shown}`" + f": {summary}" * bool(summary)


def entry(name, value):
    if is_dataclass(value) and not any(f.default is None for f in fields(value)):
        head = f"Fields: {', '.join(f'`{f.name}`' for f in fields(value) if f.name[0] != '_')}."
    else:
        head = f"`{call(name, value)}`"
    listed = "\n".join(members(value)) if inspect.isclass(value) else ""
    return "\n\n".join(filter(None, [f"### {name}", head, prose(value), listed])) + "\n"


def reference():
    parts, seen = [INTRODUCTION], []
    for package in PACKAGES:
        module = import_module(f"etalonic{package}")
        parts.append(f"## {module.__name__}\n")
        for name in sorted(module.__all__, key=str.lower):
            if callable(value := getattr(module, name)) and value not in seen:
                seen.append(value)
                parts.append(entry(name, value))
    parts.append("## etalonic.report\n\nEach function returns a Matplotlib figure.\n")
    for name in PLOTS:
        module = import_module(f"etalonic.report.{name}")
        for function_name, value in vars(module).items():
            if hasattr(value, "__wrapped__") and value.__module__ == module.__name__:
                summary = " ".join(prose(value).split())
                parts.append(f"- `{name}.{call(function_name, value)}`: {summary}")
    return "\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(reference())
