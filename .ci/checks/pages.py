"""Opens each HTML report in headless Chromium. Screenshots go to target/pages."""

import html
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

SCREENSHOTS = Path("target/pages").resolve()
MARKUP = "\"><img src=x onerror=document.title='ran'>"

# Appended to a copy of the page: sorts by the models twice, and leaves what it sees in the document.
PROBE = """<script>
const heading = [...document.querySelectorAll(".sortable th")].find(th => th.textContent == "Models");
const sizes = () => [...document.querySelectorAll(".sortable tbody tr")]
  .map(row => Number(row.cells[1].textContent));
const orders = heading ? [1, 2].map(() => (heading.click(), sizes())) : [];
const count = selector => document.querySelectorAll(selector).length;
const drawn = selector => [...document.querySelectorAll(selector)]
  .filter(element => element.getBoundingClientRect().width > 0).length;

// What `measure` finds while the style's rules for one medium are on, in a page of that width.
const under = (medium, width, measure) => {
  const rules = [...document.styleSheets].flatMap(sheet => [...sheet.cssRules])
    .filter(rule => rule.media?.mediaText.includes(medium));
  const queries = rules.map(rule => rule.media.mediaText);
  rules.forEach(rule => rule.media.mediaText = "all");
  document.documentElement.style.width = `${width}px`;
  const found = measure(width);
  rules.forEach((rule, place) => rule.media.mediaText = queries[place]);
  document.documentElement.style.width = "";
  return found;
};
const cutOff = width => [...document.querySelectorAll("math, svg, td")]
  .filter(element => element.getBoundingClientRect().right > width).length;
const brokenNumbers = () => [...document.querySelectorAll("td.number")].filter(cell => {
  const range = document.createRange();
  range.selectNodeContents(cell);
  return !cell.textContent.includes(" ") && range.getClientRects().length > 1;
}).length;
const leastLabel = () => Math.min(...[...document.querySelectorAll("svg text")]
  .map(label => parseFloat(getComputedStyle(label).fontSize) * Math.hypot(label.getCTM().a, label.getCTM().b)));
const blackInk = () => [...document.querySelectorAll("body, svg text, svg line, svg polyline")]
  .map(element => getComputedStyle(element)[{body: "color", text: "fill"}[element.localName] ?? "stroke"])
  .filter(colour => colour == "rgb(0, 0, 0)").length;

// The findings that remain after each use of the filter.
const filtered = [];
const controls = document.querySelector(".filter");
const use = change => {
  change();
  controls.dispatchEvent(new Event("input"));
  filtered.push(drawn(".finding"));
};
if (controls) {
  const boxes = [...controls.querySelectorAll("[type=checkbox]")];
  const search = controls.querySelector("[type=search]");
  use(() => boxes.slice(1).forEach(box => box.checked = false));
  use(() => search.value = "a.6.SEP");
  use(() => (search.value = "", boxes.forEach(box => box.checked = true)));
}

document.body.dataset.seen = JSON.stringify({
  orders,
  filtered,
  findings: count(".finding"),
  cutOffInPrint: under("print", 700, cutOff),
  brokenInPrint: under("print", 600, brokenNumbers),
  overflowsWhenNarrow: under("max-width", 390, width => document.body.scrollWidth > width),
  leastLabelWhenNarrow: under("max-width", 390, leastLabel),
  blackWhenDark: under("dark", innerWidth, blackInk),
  deadLinks: [...document.querySelectorAll("a[href^='#']")]
    .filter(link => !document.getElementById(link.getAttribute("href").slice(1))).length,
  text: document.body.innerText,
  plots: drawn("svg"),
  formulas: drawn("math"),
  outside: count("[src], link:not([href^=data]), a[href*='//']"),
  overflows: document.documentElement.scrollWidth > innerWidth,
});
</script>"""


def orthant(*arguments: object, code: int = 0) -> None:
    command = [os.environ["ORTHANT"], *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stderr


def look_at(page: Path) -> Any:
    probed = page.with_suffix(".probed.html")
    probed.write_text(page.read_text() + PROBE)
    command = [
        *("chromium", "--headless", "--disable-gpu", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update", "--hide-scrollbars"),
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        *(f"--user-data-dir={page.with_suffix('.profile')}", "--window-size=1280,1000"),
        *(f"--screenshot={SCREENSHOTS / page.stem}.png", "--enable-logging=stderr", "--dump-dom"),
        probed.as_uri(),
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
    assert ":CONSOLE" not in done.stderr, done.stderr
    [found] = re.findall(r'<body data-seen="([^"]*)"', done.stdout)
    seen = json.loads(html.unescape(found))
    assert seen["plots"] > 0 and not seen["outside"] and not seen["overflows"], (page, seen)
    for fault in ("cutOffInPrint", "brokenInPrint", "overflowsWhenNarrow", "blackWhenDark", "deadLinks"):
        assert not seen[fault], (page, fault, seen[fault])
    assert seen["leastLabelWhenNarrow"] >= 9, (page, seen["leastLabelWhenNarrow"])
    return seen


def check_page(scratch: Path) -> None:
    formulas, page = scratch / "formulas", scratch / "check.html"
    formulas.mkdir()
    for name, n, ratio in (("a", 40, 3), ("b", 9, 2), (MARKUP, 20, 8)):
        orthant("generate", "random", "-n", n, "--ratio", ratio, "--output", formulas / f"{name}.cnf")
    # Both counts are beyond a float, and as text they would sort the other way.
    for n in (1100, 3400):
        (formulas / f"{n}.cnf").write_text(f"p cnf {n} 1\n1 0\n")
    (formulas / "bad.cnf").write_text("<b>not</b> a formula")
    orthant("check", formulas, "--html", page, code=2)
    seen = look_at(page)
    assert seen["orders"] == [[20, 9, 40, 1100, 3400], [3400, 1100, 40, 9, 20]], seen["orders"]
    assert seen["plots"] == 2
    assert MARKUP in seen["text"] and "<b>not</b>" in seen["text"], seen["text"]


def variant_pages(scratch: Path) -> None:
    for command in ("check", "tighten"):
        page = scratch / f"{command}-variant.html"
        orthant(command, "fixtures/tiny.cnf", "--base", "x^4", "--html", page)
        text = look_at(page)["text"]
        assert "base = x^4" in text and "at least half of the mass" in text, text


def audit_page(scratch: Path) -> None:
    orthant("audit", "--html", scratch / "audit.html")
    seen = look_at(scratch / "audit.html")
    assert seen["formulas"] > 0 and "refuted" in seen["text"]
    assert seen["filtered"] == [3, 1, seen["findings"]], seen["filtered"]


def efficiency_page(scratch: Path) -> None:
    page = scratch / "efficiency.html"
    orthant("efficiency", "--vars", 1, "--degree", 3, "--repeats", 10, "--html", page)
    assert "score matching" in look_at(page)["text"].lower()
    page = scratch / "sweep.html"
    orthant("efficiency", "--sweep", "--vars", 2, "--degree", 3, "--repeats", 3, "--html", page)
    assert "times as long" in look_at(page)["text"]


def fit_page(scratch: Path) -> None:
    page = scratch / "fit.html"
    orthant("fit", "fixtures/samples.csv", "--degree", "auto", "--html", page)
    assert "lies where the data is" in look_at(page)["text"]


if __name__ == "__main__":
    SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as directory:
        for test in (check_page, variant_pages, audit_page, efficiency_page, fit_page):
            test(Path(directory))
