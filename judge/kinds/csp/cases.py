"""A csp case in problem.yaml, and the keys that this kind adds to a task."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import Field

from judge.core.messages import Message
from judge.kinds.cases import CaseFile, CaseReader, CaseSource, FileName, Section
from judge.kinds.csp.random_csps import RandomCsp
from judge.kinds.csp.reading import parse_csp
from judge.kinds.generic.limits import MAX_VARIABLES, InvalidInstance


class CspTask(Section):
    arity: Annotated[int, Field(ge=2, le=MAX_VARIABLES)] = 2
    """Solvers must handle constraints on this many variables, even if no case has one."""


class RandomCspFile(Section):
    variables: Annotated[int, Field(ge=2, le=100)]
    values: Annotated[int, Field(ge=2, le=100)]
    """Every domain is 1 to this number."""
    density: Annotated[float, Field(gt=0, le=1)] = 0.4
    """The share of all pairs of variables (for arity 3, of all triples) that have a constraint."""
    tightness: Annotated[float, Field(gt=0, lt=1)] = 0.3
    """The share of its combinations of values that each constraint forbids."""
    arity: Annotated[int, Field(ge=2, le=6)] = 2
    """The number of variables in each constraint."""
    solvable: bool = True
    """If false, the tightness is raised until there is no solution."""


class CspCase(CaseFile):
    csp: FileName | None = None
    """A YAML file with `domains` and `constraints`."""
    random_csp: RandomCspFile | None = None
    """Random tables, drawn from the seed."""


def read_case(file: CspCase, reader: CaseReader) -> Mapping[str, CaseSource]:
    if file.csp and not file.random_csp:
        instance = reader.read_file("csp", file.csp, parse_csp)
        return {PurePosixPath(file.csp).stem: instance} if instance else {}
    if file.csp or not file.random_csp:
        reader.wrong_keys(Message("csp.case_keys"))
        return {}
    recipe = RandomCsp(**file.random_csp.model_dump())
    if recipe.arity > recipe.variables:
        message = Message("csp.arity_too_large", arity=recipe.arity, variables=recipe.variables)
        reader.complain(message, Message("csp.arity_too_large_fix"), "random_csp", "arity")
        return {}
    try:
        recipe.check_size()
    except InvalidInstance as error:
        reader.complain(error.message, Message("csp.smaller_random"), "random_csp")
        return {}
    return {"random": recipe}
