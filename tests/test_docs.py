"""Every Python sample in the docs and the docstrings runs."""

import doctest
import importlib
import pkgutil
import re
import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import pymoo_fuzzy

ROOT = Path(__file__).parents[1]
SAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if SAMPLE.search(page.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_samples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("page.py").write_text("\n".join(SAMPLE.findall(page.read_text("utf-8"))), "utf-8")
    runpy.run_path("page.py", run_name="__main__")
    plt.close("all")


def test_docstring_examples_give_what_they_show():
    found = pkgutil.walk_packages(pymoo_fuzzy.__path__, "pymoo_fuzzy.")
    modules = [importlib.import_module(m.name) for m in found if not m.name.endswith("__main__")]
    failed, attempted = map(sum, zip(*map(doctest.testmod, modules), strict=True))
    assert attempted > 0
    assert failed == 0
