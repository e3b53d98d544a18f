"""The programs that were frozen with each release still run, and between them use all that is public."""

import ast
import dataclasses
import inspect
import runpy

import pytest
from support import ROOT

import pickray as pr

PROGRAMS = sorted((ROOT / "tests/compatibility").glob("release_*.py"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.stem)
def test_a_frozen_program_runs(program):
    runpy.run_path(str(program), run_name="__main__")


def public_names():
    """Each name that a user may write, and what it stands for."""
    for name in pr.__all__:
        thing = getattr(pr, name)
        yield name, thing
        if inspect.isclass(thing):
            members = {*dir(thing), *inspect.get_annotations(thing)} - set(
                dir(tuple) if issubclass(thing, tuple) else ()
            )
            yield from ((member, getattr(thing, member, None)) for member in members if not member.startswith("_"))


def test_the_frozen_programs_use_every_name_and_keyword():
    nodes = [node for program in PROGRAMS for node in ast.walk(ast.parse(program.read_bytes()))]
    names = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    calls = [node for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)]
    keywords = {(call.func.attr, keyword.arg) for call in calls for keyword in call.keywords}
    # Users only read these.
    results = {"Images"} | {
        name for name, thing in public_names() if dataclasses.is_dataclass(thing) and name not in dict(keywords)
    }

    unused = [name for name, _ in public_names() if name not in names]
    for name, thing in public_names():
        if name not in results and (inspect.isclass(thing) or inspect.isroutine(thing)):
            for parameter in inspect.signature(thing).parameters.values():
                is_public = parameter.name != "self" and parameter.name[0] != "_"
                if is_public and parameter.kind != parameter.VAR_KEYWORD and (name, parameter.name) not in keywords:
                    unused.append(f"{name}({parameter.name}=)")
    assert unused == []
