"""The HTML report, as Chromium lays it out and prints it."""
import base64
import os
import platform
import re
import shlex
import shutil
import subprocess

import h5py
import numpy
import pytest
from scipy import stats
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from conftest import ROOT

WORKSHOP = ROOT / "configs/workshop.gps"
QUIET = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage"]


@pytest.fixture(scope="session")
def browser():
    driver = shutil.which("chromedriver")
    # On Debian scripts/test installs the driver, so there its absence is a fault.
    if not driver and platform.freedesktop_os_release()["ID"] != "debian":
        pytest.skip("needs Chromium and chromedriver")
    assert driver, "needs the packages chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    # Chromium refuses to start its sandbox as root.
    for flag in QUIET + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(driver), options=options) as chromium:
        yield chromium


FLAWS = """
const flaws = [], box = element => element.getBoundingClientRect();
if (document.documentElement.scrollWidth > innerWidth) flaws.push('the page scrolls sideways');
if (document.querySelector('script, img, link, iframe, object, .undrawn')) flaws.push('a stray element');
const ids = [...document.querySelectorAll('[id]')].map(element => element.id);
if (new Set(ids).size < ids.length) flaws.push('an id stands twice');
for (const link of document.querySelectorAll('[*|href]'))
    if (!ids.includes(link.href.baseVal.slice(1))) flaws.push('a link to ' + link.href.baseVal);
for (const picture of document.querySelectorAll('svg')) {
    const frame = box(picture.closest('article') ?? picture.closest('figure'));
    const texts = [...picture.querySelectorAll('text')].filter(text => text.textContent.trim());
    texts.forEach((text, i) => {
        const a = box(text);
        if (a.height < 8 || a.left < frame.left) flaws.push('unreadable: ' + text.textContent);
        for (const other of texts.slice(0, i)) {
            const b = box(other);
            if (Math.min(a.right, b.right) > Math.max(a.left, b.left) + 1 &&
                Math.min(a.bottom, b.bottom) > Math.max(a.top, b.top) + 4)
                flaws.push(text.textContent + ' covers ' + other.textContent);
        }
    });
}
return flaws;
"""

# Reads a chart as a person would: where its shapes lie, against the numbers along its axes.
SHAPES = """
const [figure, selector] = arguments, middle = box => [box.x + box.width / 2, box.y + box.height / 2];
const ticks = anchor => [...figure.querySelectorAll(`g[text-anchor=${anchor}]`)].filter(g => !isNaN(g.textContent))
    .map(g => [Number(g.textContent), ...middle(g.previousElementSibling.getBoundingClientRect())]);
const corners = shape => (shape.points ? [...shape.points] : [new DOMPoint()])
    .map(point => point.matrixTransform(shape.getScreenCTM())).map(point => [point.x, point.y]);
return [ticks('middle'), ticks('end'), [...figure.querySelectorAll(selector)].map(corners)];
"""


class Page:
    def __init__(self, browser, path, width=1200):
        self.browser, self.size = browser, path.stat().st_size
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})
        browser.get(path.as_uri())

    def assert_sound(self):
        assert self.browser.execute_script(FLAWS) == []
        # The page's policy forbids every fetch, and Chromium logs each attempt.
        assert self.browser.get_log("browser") == []

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())", selector)

    def rows(self, section):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(r => [...r.cells].map(c => c.textContent.trim()))",
            f"#{section} tbody tr")

    def shapes(self, section, selector):
        """Of the section's first chart, as arrays of (x, y) in the axes' units; NaN where an axis has no numbers."""
        figure = self.browser.find_element("css selector", f"#{section} figure")
        *axes, shapes = self.browser.execute_script(SHAPES, figure, selector)
        scales = [numpy.polyfit([tick[1 + i] for tick in ticks], [tick[0] for tick in ticks], 1)
                  if len(ticks) > 1 else [numpy.nan] for i, ticks in enumerate(axes)]
        return [numpy.array([[numpy.polyval(scales[i], point[i]) for i in (0, 1)] for point in shape])
                for shape in shapes]

    def printed(self):
        pdf = base64.b64decode(self.browser.execute_cdp_cmd("Page.printToPDF", {})["data"])
        return subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True,
                              check=True).stdout.decode().split("\f")[:-1]


@pytest.fixture
def page_of(gpssmc, browser):
    def load(*words, width=1200, **options):
        path = gpssmc.folder / gpssmc.write("page.html", gpssmc(*words, "--format", "html", **options).stdout)
        return Page(browser, path, width)
    return load


def stored(gpssmc, name, file="workshop.h5"):
    with h5py.File(gpssmc.folder / file) as result:
        return result[f"storage/utilisation/{name}"][:]


def test_the_page_of_a_study(gpssmc, page_of):
    page = page_of("run", WORKSHOP, "--expect", "Inspect:Repair=0.125", "--expect", "Inspect:Ship=0.5", status=3)
    page.assert_sound()
    assert page.size < 250_000
    assert page.texts("h2") == ["Estimates", "Routing", "From run to run", "Convergence", "The model"]
    estimates = stored(gpssmc, "estimate")[0]
    assert [float(row[1]) for row in page.rows("estimates")[:2]] == pytest.approx(estimates, abs=1e-4)
    assert [dot[0, 0] for dot in page.shapes("estimates", "g > use")] == pytest.approx(estimates, abs=0.002)
    assert [(row[0], row[-2], row[-1]) for row in page.rows("routing")] == [
        ("INSPECT → REPAIR", "0.125", "pass"), ("INSPECT → SHIP", "0.875", "pass"),
        ("INSPECT → REPAIR", "0.125 ± 0.005", "pass"), ("INSPECT → SHIP", "0.5 ± 0.005", "fail")]
    shares = sorted(text.split("%") for text in page.texts(".flow .edge") if text)
    assert [(float(share), mark) for share, mark in shares] == [(pytest.approx(12.5, abs=0.25), ""),
                                                                (pytest.approx(87.5, abs=0.25), " fail")]
    assert page.texts(".source li") == [line.strip() for line in WORKSHOP.read_text().splitlines()]

    command = shlex.split(page.texts(".command")[0])
    gpssmc(*command[1:], "-o", "again.h5", status=3)
    assert (stored(gpssmc, "samples", "again.h5") == stored(gpssmc, "samples")).all()
    assert gpssmc("show", "again.h5", "--format", "html").stdout == (gpssmc.folder / "page.html").read_text()


def test_histogram_and_narrowing_show_the_samples(gpssmc, page_of):
    page = page_of("run", WORKSHOP, "-n", 400, "--metric", "storage/utilisation/Machines")
    samples = stored(gpssmc, "samples")[0, :, 1]
    bars = page.shapes("histograms", "polygon")
    counts = numpy.histogram(samples, "sqrt")[0]
    assert [bar[:, 1].max() for bar in bars] == pytest.approx(counts[counts > 0], abs=0.3)
    assert [bars[0][:, 0].min(), bars[-1][:, 0].max()] == pytest.approx([samples.min(), samples.max()], abs=0.001)

    band = numpy.concatenate(page.shapes("narrowing", "polygon"))
    for size, x in (8, band[:, 0].min()), (400, band[:, 0].max()):
        edge = band[numpy.isclose(band[:, 0], x), 1]
        interval = stats.t.interval(0.95, size - 1, samples[:size].mean(), stats.sem(samples[:size]))
        assert [edge.min(), edge.max()] == pytest.approx(interval, abs=0.0005)


def test_a_sweep_has_a_curve_and_a_band_for_each_other_setting(gpssmc, page_of):
    page = page_of("run", WORKSHOP, "-n", 50, "--sweep", "Benches=2,3", "--sweep", "Gap=5,4,8", "--metric",
                   "storage/utilisation/Benches")
    page.assert_sound()
    assert page.texts(".legend span") == ["BENCHES=2", "BENCHES=3"]
    dots = numpy.concatenate(page.shapes("estimates", "g > use"))
    assert dots[:, 0] == pytest.approx([4, 5, 8] * 2, abs=0.02)
    assert dots[:, 1] == pytest.approx(stored(gpssmc, "estimate")[[1, 0, 2, 4, 3, 5], 0], abs=0.002)
    bands = numpy.concatenate(page.shapes("estimates", "polygon"))
    assert [bands[:, 1].min(), bands[:, 1].max()] == pytest.approx(
        [stored(gpssmc, "ci_low")[5, 0], stored(gpssmc, "ci_high")[1, 0]], abs=0.002)


def test_the_warmup_is_shaded_up_to_its_cut(gpssmc, page_of):
    model = gpssmc.write("fill.gps", "Room STORAGE 900\n GENERATE (Exponential(1,0,1))\n ENTER Room\n ADVANCE 100\n"
                                     " LEAVE Room\n TERMINATE\n")
    page = page_of("run", model, "-n", 200, "--until", 1000, "--warmup", "auto")
    page.assert_sound()
    cut = float(re.search(r"clock (\S+) to 1000", page.texts(".remarks")[0])[1])
    assert 100 <= cut <= 500
    assert page.shapes("warmup", "polygon")[0][:, 0].max() == pytest.approx(cut, abs=2)


def test_computed_and_untaken_branches_are_drawn(gpssmc, page_of):
    page = page_of("run", gpssmc.write("jump.gps", """
Way   FUNCTION RN1,D2
.2,Left/1,Right
      GENERATE 1
      TRANSFER FN,Way
Left  TEST L C1,0,Right
Never TERMINATE
Right TERMINATE 1
      START 1000
"""))
    assert sorted(round(float(text.strip("%"))) for text in page.texts(".flow .edge")) == [0, 20, 80, 100]
    assert len(page.texts(".flow .edge path[stroke-dasharray]")) == 1


def test_users_words_stay_text(gpssmc, page_of):
    words = "Склад <script>alert(1)</script> &amp; \\N \\ ]]> `touch ran` [label-9] %s"
    name = "=<b>&`touch ran`'\".gps"
    gpssmc.write(name, f'''; {words}
Shelf STORAGE 2
      GENERATE 3,2
      ASSIGN 1,"</b>&lt;\\N\\]\x01"
      ENTER Shelf
      ADVANCE 4,2 ; </li></ol>{words}
      LEAVE Shelf
      TERMINATE 1
      START 20
''')
    page = page_of("run", name, "-n", 20, "-o", "words.h5")
    page.assert_sound()
    assert page.texts("h1") == [name] and page.texts(".source li")[0] == f"; {words}"
    assert shlex.split(page.texts(".command")[0])[2].endswith(name)
    assert 'ASSIGN 1,"</b>&lt;\\N\\]?"' in page.texts(".flow text")
    assert "SHELF" in page.texts("#estimates text")
    assert not (gpssmc.folder / "ran").exists()


def stages(count):
    lines = [" GENERATE (Exponential(1,0,10))"]
    for i in range(1, count + 1):
        lines += [f"Stage{i} QUEUE Line{i}", f" SEIZE Unit{i}", f" DEPART Line{i}", f" ADVANCE {2 + i % 5},1",
                  f" RELEASE Unit{i}", f" TRANSFER .1,,Stage{max(1, i - i % 3)}", " ASSIGN 1+,1", " TRANSFER .03,,Out"]
    return "\n".join(lines + ["Out TERMINATE 1", " START 50\n"])


def test_500_blocks_stay_readable_and_small(gpssmc, page_of):
    page = page_of("run", gpssmc.write("large.gps", stages(63)), "-n", 100)
    page.assert_sound()
    assert page.size < 700_000
    # The two exits of the last TRANSFER coincide.
    assert len([text for text in page.texts(".flow .edge") if "%" in text]) == 63 * 4 - 1
    sheets = page.printed()
    assert len(sheets) < 45
    assert len(re.findall(r"UNIT\d+ +0\.\d+ +0\.\d+ to", "".join(sheets))) == 63


def test_a_long_table_is_cut_but_keeps_its_failures(gpssmc, page_of):
    model = gpssmc.write("edge.gps", "Bar EQU 1\n GENERATE 1\nFork TEST G Bar,700,Low\n TERMINATE 1\n"
                                     "Low TERMINATE 1\n START 1000\n")
    page = page_of("run", model, "-n", 2, "--sweep", "Bar=1:702", "--expect", "Fork:Low=1", status=3)
    checks = [row for row in page.rows("routing") if " in " in row[0]]
    assert [row[-1] for row in checks] == ["pass"] * 600 + ["fail"] * 2
    assert checks[-1][0] == "FORK → LOW in BAR=702"
    assert page.texts("#routing .note")[-1].startswith("100 more rows are left out")


def test_a_million_replications_stay_small(gpssmc, page_of):
    model = gpssmc.write("tiny.gps", " GENERATE 1\n SEIZE Desk\n ADVANCE 2,1\n RELEASE Desk\n TERMINATE 1\n START 1\n")
    page = page_of("run", model, "-n", 1_000_000, "--keep-samples", "all")
    page.assert_sound()
    assert page.size < 60_000
    assert "1M" in page.texts("#narrowing text")


def test_it_fits_a_phone_and_prints_whole(page_of):
    page = page_of("run", WORKSHOP, "-n", 50, width=390)
    page.assert_sound()
    sheets = page.printed()
    assert len(sheets) <= 4
    for words in "Storage utilisation", "INSPECT → REPAIR", "SUNAVAIL Machines", "gpssmc run", "model SHA-256":
        assert words in "".join(sheets)


@pytest.mark.parametrize("model, options", [
    (stages(1), ["-n", 1]),
    (stages(1), ["--keep-samples", 0]),
    (stages(1), ["-n", 20, "--metric", "*"]),
    (stages(1) + " RESET\n START 50\n", ["-n", 20]),
    (stages(1), ["-n", 10, "--sweep", "Out.A=1:300", "--metric", "facility/utilisation"]),
    (" GENERATE 5\n SAVEVALUE Huge,(RN1#1e300)\n SAVEVALUE Less,-7\n TERMINATE 1\n START 1\n", ["-n", 20]),
    (" GENERATE 5\n SAVEVALUE Near,(1e9+RN1/100)\n SAVEVALUE Tiny,(RN1/1e20)\n TERMINATE 1\n START 1\n", ["-n", 20]),
    (" GENERATE 5\n TERMINATE 1\n QUEUE Idle\n TERMINATE\n START 1\n", ["-n", 20]),
], ids=["one run", "no samples", "all metrics", "reports", "long sweep", "huge", "fine", "constant"])
def test_unusual_studies_are_drawn(gpssmc, page_of, model, options):
    page = page_of("run", gpssmc.write("model.gps", model), *options)
    page.assert_sound()
    assert page.texts("#estimates svg") and page.rows("estimates")


def test_without_the_drawing_tools_the_tables_remain(gpssmc, browser):
    done = gpssmc("run", WORKSHOP, "-n", 20, "--format", "html", env={"PATH": str(gpssmc.folder)})
    assert done.stderr.count("gnuplot-nox") == 1 and done.stderr.count("graphviz") == 1
    page = Page(browser, gpssmc.folder / gpssmc.write("page.html", done.stdout))
    assert [row[0] for row in page.rows("estimates")[:2]] == ["BENCHES", "MACHINES"]
    assert not page.texts("svg") and "gnuplot is not installed" in page.texts(".undrawn")[0]
