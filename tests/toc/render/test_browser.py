import html
import json
import os
import re
import shutil
import subprocess

import pytest

import spacy_toc

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# The page itself runs no script, so the one that looks at it sits in a frame's parent.
PROBE = """<script>onload = () => {
  const view = frames[0], page = view.document, links = [...page.querySelectorAll("nav a")];
  const last = links.at(-1);
  last.focus();
  const focused = page.activeElement === last;
  last.click();
  setTimeout(() => { document.body.textContent = JSON.stringify({
    focused, scrolled: view.scrollY > 0, target: page.querySelector(":target").textContent,
    paneTop: Math.round(page.querySelector("nav").getBoundingClientRect().top),
    overflows: page.documentElement.scrollWidth > view.innerWidth,
    background: view.getComputedStyle(page.body).backgroundColor,
  }) }, 200);
}</script>"""


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")
@pytest.mark.parametrize(
    ("scheme", "background"), [(0, "rgb(20, 23, 28)"), (1, "rgb(255, 255, 255)")]
)
def test_the_pane_stays_while_its_links_scroll_the_text(
    nlp, examples, tmp_path, scheme, background
):
    contents = spacy_toc.contents(nlp(spacy_toc.read(examples / "beekeeping.txt", nlp)))
    (page := tmp_path / "page.html").write_text(contents._repr_html_() + PROBE, "utf-8")
    command = [
        CHROMIUM,
        *["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"],
        *["--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"],
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
        f"--user-data-dir={tmp_path / 'profile'}",
        f"--blink-settings=preferredColorScheme={scheme}",
        *["--window-size=1200,800", "--virtual-time-budget=3000", "--dump-dom", page.as_uri()],
    ]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    assert json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1])) == {
        "focused": True,
        "scrolled": True,
        "target": contents.sections[-1].title,
        "paneTop": 0,
        "overflows": False,
        "background": background,
    }
