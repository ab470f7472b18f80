import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "olsproof"]


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "olsproof", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}


@pytest.mark.parametrize("argument", ["--help", "--version", "list"])
def test_quick_commands_import_no_engine(argument):
    modules = imported_by(argument)
    assert "click" in modules
    assert not modules & {"sympy", "hypothesis", "flint", "lark", "rich", "markdown_it"}


def test_a_verdict_leaves_no_files_and_imports_no_extras(project):
    before = sorted(project.rglob("*"))
    assert not imported_by("check", "true.md") & {"rich", "matplotlib", "pygls", "numpy"}
    assert sorted(project.rglob("*")) == before


def test_a_closed_pipe_ends_quietly(project):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*COMMAND, "check", "false.md"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


@pytest.mark.parametrize("jobs", "12")
def test_an_interrupt_ends_quietly(project, jobs):
    # The output fills the pipe, so the run cannot end before the signal comes.
    steps = "".join(f"$${k} + 1 = 1 + {k}$$\n\n" for k in range(50))
    Path("d" * 200).mkdir()
    for number in range(12):
        Path("d" * 200, f"{number}.md").write_text(steps)
    with subprocess.Popen(
        [*COMMAND, "check", "-v", "--jobs", jobs, "d" * 200],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT)
        errors = run.communicate()[1]
    assert (run.returncode, errors) == (130, b"")


def test_completion(olsproof):
    assert "_OLSPROOF_COMPLETE=bash_complete" in olsproof("completion", "bash").stdout
    words = {"COMP_WORDS": "olsproof show unb", "COMP_CWORD": "2"}
    result = olsproof(prog_name="olsproof", env={"_OLSPROOF_COMPLETE": "bash_complete", **words})
    assert result.stdout == "plain,unbiasedness\n"


def test_list_names_derivations_and_models(olsproof):
    output = olsproof("list").stdout
    assert "unbiasedness" in output.partition("Models")[0]
    assert "linear-model" in output.partition("Models")[2]
