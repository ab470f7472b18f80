import json
import os
import re
import shutil
import subprocess
from html import unescape

import pytest

import olsproof

# The page is opened in a frame of a phone's width, which Chromium's own window cannot take.
PROBE = """<!DOCTYPE html><iframe src="page.html" style="width:360px"></iframe><pre></pre><script>
onload = () => {
  const page = document.querySelector("iframe").contentDocument;
  const fault = page.querySelector(".refuted");
  const seen = () => fault.querySelector(".values").checkVisibility();
  const before = seen();
  page.querySelectorAll("summary").forEach(step => step.click());
  document.querySelector("pre").textContent = JSON.stringify({
    title: page.title,
    active: page.querySelectorAll("script, img, link, [href^='javascript']").length,
    counterexample: [before, seen()],
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    typeset: page.querySelector("msup").namespaceURI.endsWith("MathML"),
  });
};
</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_in_a_browser_on_a_phone(awkward, tmp_path):
    page = olsproof.export(awkward, "variance", to="html")
    # Without its policy, the page must be safe by escaping alone.
    (tmp_path / "page.html").write_text(re.sub("<meta http-equiv.*", "", page), "utf-8")
    (tmp_path / "probe.html").write_text(PROBE)
    flags = ["--headless", "--dump-dom", "--allow-file-access-from-files"]
    flags += ["--disable-background-networking", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    command = ["chromium", *flags, (tmp_path / "probe.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    assert json.loads(unescape(re.search("<pre>(.*)</pre>", dom)[1])) == {
        "title": "Derivations",
        "active": 0,
        "counterexample": [False, True],
        "overflow": 0,
        "typeset": True,
    }


def test_each_verdict_has_a_mark_and_a_word_besides_its_colour(awkward):
    marks = re.findall(r'aria-label="(\w+)"[^>]*>(.?)<', olsproof.export(awkward, to="html"))
    assert marks[1:4] == [("proved", "✓"), ("refuted", "✗"), ("unchecked", "?")]


def test_the_page_loads_nothing_and_holds_the_repair(awkward):
    page = olsproof.export(awkward, to="html")
    assert not re.search(r"<(script|img|link)|url\(|@import", page)
    assert "&lt;script&gt;" in page
    assert "<ins>" in page


def test_reports_and_derivations_render_in_jupyter(awkward):
    shown = awkward._repr_html_()
    assert shown.startswith('<div class="olsproof')
    assert "<math" in shown
    assert awkward.files[0].derivation._repr_html_() == shown
