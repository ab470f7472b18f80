"""Formulas far beyond real use are turned down, and the other steps are still checked."""

import json
import resource
import subprocess
import sys

FORMULAS = [
    r"\def\x{\x\x} \x",
    "10^{10^{10}}",
    "(((9^{999})^{999})^{999})^{999}",
    "(d + c + b + a)^{200}",
    "(" * 10_000 + "a" + ")" * 10_000,
    "{" * 10_000 + "a" + "}" * 10_000,
    r"\frac1{" * 10_000 + "a" + "}" * 10_000,
    r"\hat" * 10_000 + " a",
    r"\hat" * 200 + " a",
    "a" + "^2" * 10_000,
]


def test_under_a_gigabyte_of_memory(tmp_path):
    displays = [f"$${formula} = (a + b + c + d)^{{200}}$$" for formula in FORMULAS]
    lines = [r"<!-- olsproof: let a, b, c, d \in \mathbb{R} -->", *displays, "$$a + b = b + a$$"]
    (tmp_path / "notes.md").write_text("\n\n".join(lines))
    run = subprocess.run(
        [sys.executable, "-m", "olsproof", "check", "--format", "json", tmp_path / "notes.md"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)),
    )
    assert (run.returncode, run.stderr) == (3, "")
    *refused, last = json.loads(run.stdout)["files"][0]["steps"]
    assert [step["verdict"] for step in refused] == ["unchecked"] * len(FORMULAS)
    assert last["verdict"] == "proved"
