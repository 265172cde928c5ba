"""What holds under a name never depends on the order in which modules are imported."""

import pytest

import rformula.scripts.library  # noqa: F401  # registers everything
from rformula.scripts.dispatch import GENERICS
from rformula.scripts.registry import METHODS, command, keyword, method


@pytest.mark.parametrize("register", [command("do.call"), keyword("if"), method("print", "condition")])
def test_a_second_registration_is_an_error(register):
    with pytest.raises(ValueError, match="registered twice"):
        register(lambda x: x)


def test_every_method_belongs_to_a_function_that_dispatches():
    assert set(METHODS) <= GENERICS
