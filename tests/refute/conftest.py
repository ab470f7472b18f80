import pytest

from olsproof.read.derivations import derive
from olsproof.read.documents import read_source


@pytest.fixture
def derivation():
    """A document with these statements, separated by semicolons, and one claim."""

    def read(given, claim):
        statements = "\n".join(line.strip() for line in given.split(";"))
        text = f"<!-- olsproof:\n{statements}\n-->\n\n$$\n{claim}\n$$\n"
        found = derive(read_source("claim.md", text=text))
        assert not found.errors
        return found

    return read


@pytest.fixture
def posed(derivation):
    """The goal and the assumptions of a claim."""

    def read(given, claim):
        [step] = derivation(given, claim).steps
        assert step.problem is None
        return step.relation, step.assumptions

    return read
