import re
import shutil
import subprocess

import pytest

import olsproof

needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and Poppler"
)


def paper(*fragments, start=r"\documentclass[12pt]{article}"):
    body = "".join(fragments)
    return rf"{start}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}"


def compiled(document, folder):
    """The text of the PDF, once nothing in it has run off the margin."""
    (folder / "main.tex").write_text(document, "utf-8")
    for _ in range(2):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main"]
        run = subprocess.run(command, cwd=folder, capture_output=True, encoding="latin-1")
        assert run.returncode == 0, run.stdout[-2000:]
    assert not re.findall(r"Overfull.*|multiply defined|^WRITTEN", run.stdout, re.MULTILINE)
    return subprocess.check_output(["pdftotext", folder / "main.pdf", "-"], encoding="utf-8")


@needs_tex
def test_the_library_compiles_as_one_document(library, tmp_path):
    text = compiled(olsproof.export(library, standalone=True), tmp_path)
    assert text.count("Checked by olsproof") == len(library.files)
    assert "see below" not in text


@needs_tex
def test_the_librarys_fragments_fit_a_narrow_paper(library, tmp_path):
    assert "see below" not in compiled(paper(olsproof.export(library)), tmp_path)


@needs_tex
@pytest.mark.parametrize("kind", ["article", "amsart"])
def test_a_documents_text_stays_text(awkward, tmp_path, kind):
    (tmp_path / "secret.tex").write_text("LEAKED")
    start = rf"\documentclass{{{kind}}}"
    text = compiled(paper(olsproof.export(awkward), start=start), tmp_path)
    assert "LEAKED" not in text
    assert "5% & #2" in text
    assert "refuted" in text


def test_only_proved_steps_have_ticks(awkward):
    tags = re.findall(r"\\tag\*.*", olsproof.export(awkward))
    marks = [re.search("checkmark|refuted|unchecked|skipped", tag)[0] for tag in tags]
    assert marks == ["checkmark", "checkmark", "refuted", "unchecked", "skipped"]


def test_fragments_share_no_label_and_define_nothing(library):
    report = olsproof.check("unbiasedness")
    text = olsproof.export(library, report) + olsproof.export(report, part="The normal equations")
    labels = re.findall(r"\\label\{(.*?)\}", text)
    assert "unbiasedness:the-normal-equations:1" in labels
    assert "unbiasedness/the-normal-equations:1" in labels
    assert len(set(labels)) == len(labels)
    assert not re.search(r"\\(def|let|(re)?newcommand|usepackage)\b", text)


def test_a_part_brings_what_is_in_force_and_no_more():
    text = olsproof.export("unbiasedness", part="The mean of the estimate")
    setting = text.partition(r"\begin{align*}")[0]
    for needed in (r"X \in \mathbb{R}", "rank", r"\hat{\beta} = "):
        assert needed in setting
    assert "S(b)" not in text
    assert "-2X" not in text


def test_a_display_is_exported_by_its_label():
    source = "$$1 + 1 = 2$$ {#eq-two}\n\n$$1 + 2 = 4$$"
    text = olsproof.export(olsproof.load("sums.qmd", text=source), part="eq-two")
    assert "1 claim: 1 proved" in text


@needs_tex
def test_long_formulas_stay_on_the_page(tmp_path):
    terms = " + ".join(f"{k} a^{{{k}}}" for k in range(2, 22))
    lines = [rf"\frac{{{terms}}}{{2}} = a", rf"\sqrt{{{terms}}} \geq 0", "a = " + "7" * 200]
    source = "<!-- olsproof: let a > 0 -->\n" + "".join(f"$${line}$$\n\n" for line in lines[:2])
    source += f"<!-- olsproof: skip -->\n$${lines[2]}$$"
    text = compiled(paper(olsproof.export(olsproof.load("long.md", text=source))), tmp_path)
    assert text.count("see below") == 1
