import io
from contextlib import redirect_stdout

import pytest

from rformula.porting.proving.comparison import run_port, whole_text
from rformula.porting.tracing.sandbox import sandbox
from rformula.scripts.running import run_text


@pytest.fixture
def in_runner(tmp_path):
    """What R code prints in the runner, among the files of `tmp_path`."""

    def printed(code):
        with redirect_stdout(io.StringIO()) as output, sandbox(tmp_path) as session, session.active():
            run_text(code, session.workspace)
        return output.getvalue()

    return printed


@pytest.fixture
def in_python(tmp_path):
    """And what a port prints there."""

    def printed(python):
        outcome = run_port(python, {}, tmp_path)
        assert outcome.error is None, python
        return whole_text(outcome.printed)

    return printed
