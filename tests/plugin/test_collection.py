"""`pytest --olsproof`, run as a user would run it."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from olsproof.cli import main


@pytest.fixture
def run(pytester, monkeypatch):
    """In this process, whose modules stay loaded: SymPy and flint cannot be imported twice."""

    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
            return pytester.runpytest_inprocess("-p", "olsproof.pytest_plugin", *arguments)

    return run


def test_each_step_is_a_test_with_a_readable_id(run, notes):
    listed = run("--olsproof", "notes", "--collect-only", "-q").outlines
    assert listed[:3] == [
        "notes/algebra.md::line-11[(a + b)² = (a + b)(a + b)]",
        "notes/algebra.md::line-12[(a + b)(a + b) = a² + 2ab + b²]",
        "notes/algebra.md::line-18[(a − b)² = a² + 2ab + b²]",
    ]
    run("--olsproof", listed[1]).assert_outcomes(passed=1)


def test_a_failure_has_the_message_of_the_command(run, notes):
    result = run("--olsproof", "notes")
    result.assert_outcomes(passed=2, failed=1)
    paragraph = CliRunner().invoke(main, ["check", "notes"]).stdout.split("\n\n")[0]
    assert "counterexample" in paragraph
    assert paragraph in result.stdout.str()


@pytest.mark.parametrize(("words", "passed"), [("Squares", 2), ("line-12", 1)])
def test_selection_by_section_or_line(run, notes, words, passed):
    run("--olsproof", "notes", "-k", words).assert_outcomes(passed=passed, deselected=3 - passed)


def test_the_ini_setting_switches_it_on(run, notes, pytester):
    pytester.makeini("[pytest]\nolsproof = true\ntestpaths = notes")
    run().assert_outcomes(passed=2, failed=1)


def test_junit_and_xdist(notes, pytester):
    result = pytester.runpytest_subprocess("--olsproof", "notes", "-n", "2", "--junitxml=out.xml")
    result.assert_outcomes(passed=2, failed=1)
    tests = ElementTree.parse(pytester.path / "out.xml").findall(".//testcase")
    failed = [test.get("name") for test in tests if test.find("failure") is not None]
    assert (len(tests), failed) == (3, ["line-18[(a − b)² = a² + 2ab + b²]"])


def test_switched_off_it_collects_and_imports_nothing(notes):
    code = (
        "import sys, pytest; status = pytest.main(['-q', 'notes']);"
        "print(int(status), *sorted(m for m in sys.modules if m.startswith(('olsproof', 'sympy'))))"
    )
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert output.splitlines()[-1] == "5 olsproof olsproof.pytest_plugin"


@pytest.mark.parametrize(
    ("formula", "outcomes"),
    [("a = b", {"passed": 2}), ("a = a", {"passed": 1, "failed": 1})],
)
def test_expect_is_a_test_of_its_own(run, pytester, formula, outcomes):
    text = f"<!-- olsproof:\nlet a, b > 0\nexpect refuted\n-->\n$$ {formula} $$\n"
    pytester.makefile(".md", notes=text)
    run("--olsproof").assert_outcomes(**outcomes)


def test_an_allowed_step_is_skipped_and_not_passed(run, pytester):
    pytester.makefile(".md", notes="$$ AB = BA $$")
    run("--olsproof").assert_outcomes(failed=1)
    run("--olsproof", "--olsproof-allow", "unchecked").assert_outcomes(skipped=1)


def test_models_and_settings(run, pytester):
    pytester.makefile(".md", notes=r"$$ X^\top X \succeq 0 $$", draft="$$ 1 = 2 $$")
    run("--olsproof", "--olsproof-use", "linear-model", "notes.md").assert_outcomes(passed=1)
    pytester.makefile(".toml", olsproof='models = ["linear-model"]\nexclude = ["draft.md"]')
    run("--olsproof").assert_outcomes(passed=1)


def test_an_unreadable_file_fails_and_hides_no_other(run, notes):
    notes.with_name("latin.md").write_bytes(b"caf\xe9")
    result = run("--olsproof", "notes")
    result.assert_outcomes(passed=2, failed=2)
    result.stdout.fnmatch_lines(["notes/latin.md:1: error: *UTF-8*"])
