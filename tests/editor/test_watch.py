"""`olsproof check --watch`. Each pause of the loop is an occasion for the test to edit a file."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from olsproof.cli import main, watch


@pytest.fixture
def rounds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes").mkdir()
    Path("signs.md").write_text("<!-- olsproof: let a > 0 -->")
    Path("notes/one.md").write_text("$$ |a| = a $$")

    def rounds(*edits):
        pending = iter(edits)

        def pause(seconds):
            name, text = next(pending, (None, None))
            if name is None:
                raise KeyboardInterrupt
            Path(name).write_text(text)

        monkeypatch.setattr(watch, "sleep", pause)
        result = CliRunner().invoke(main, ["check", "--watch", "notes", "--use", "signs.md"])
        assert result.exit_code == 130
        return result.output.split("Watching for changes")[:-1]

    return rounds


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("notes/one.md", "$$ |a| = -a $$", "notes/one.md:1: refuted"),
        ("notes/two.md", "$$ a = 2a $$", "notes/two.md:1: refuted"),
        ("signs.md", r"<!-- olsproof: let a \in \mathbb{R} -->", "notes/one.md:1: refuted"),
        ("olsproof.toml", "models = 3", "must be a list"),
    ],
)
def test_a_change_is_checked(rounds, name, text, found):
    first, second = rounds((name, text))
    assert "1 proved" in first
    assert found in second


def test_other_files_start_no_check(rounds):
    assert len(rounds(("notes/.one.md.swp", "x"), ("notes/plot.png", "x"))) == 1


def test_standard_input_cannot_be_watched():
    result = CliRunner().invoke(main, ["check", "--watch", "-"])
    assert result.exit_code == 2
    assert "cannot be watched" in result.stderr
