import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy.study import format_table
from pymoo_fuzzy.study.markup import Section, as_latex, as_markdown
from pymoo_fuzzy.study.summary import summarise


def sections_of(results):
    about = {"folds": "5 stratified", "a test fold lacks a class": False}
    record = {"seeds": [0], "datasets": dict.fromkeys(results["dataset"], about)}
    record |= {"measures": {}, "rank by": ["balanced_accuracy"], "hypervolume bounds": {}}
    return {section.title: section for section in summarise(results, record)}


def test_too_few_data_sets_are_said_to_be_so(results_of):
    for n, verdict in [(5, "too few data sets"), (6, "yes")]:
        results = results_of({"a": np.linspace(0.6, 0.9, n), "b": [0.5] * n})
        tests = sections_of(results)["Wilcoxon tests of balanced accuracy"]
        assert tests.tables[0][1][-1] == verdict
        assert any("too few" in note for note in tests.notes) == (n == 5)


def test_a_failure_is_shown_wherever_its_mean_would_be(results_of):
    sections = sections_of(results_of({"a": [0.6, 0.8], "b": [0.9, np.nan]}))
    _, a, b = sections["Means over data sets"].tables[0]
    assert (a[1], a[-1], b[1], b[-1]) == ("0.700", "0", "–", "1")
    assert "b: 1 failed, on set1. First error: ValueError: no" in sections["Failed fits"].notes
    assert sections["Friedman ranks of balanced accuracy"].notes[-1].endswith("no value: b.")
    assert sections["Balanced accuracy by data set"].tables[0][2] == ["set1", "0.800", "–"]


def test_names_stay_text():
    sections = [Section("T", [], [[["Name", "N"], [r"a_b% <b> $x$ | _c\d", "1"]]])]
    assert r"| a_b% &lt;b&gt; \$x\$ \| \_c\\d |   1 |" in as_markdown(sections)
    latex = r"a\_b\% \textless{}b\textgreater{} \$x\$ \textbar{} \_c\textbackslash{}d & 1 \\"
    assert latex in as_latex(sections)


def test_tables_give_deviations_and_bold_every_best_mean():
    values = [1, 3, 2, 2.02, 5, 9]
    results = pd.DataFrame(
        {"dataset": "d", "method": list("aabbcc"), "rules": values, "f1": values}
    )
    row = r"d & \textbf{2.0 $\pm$ 1.4} & \textbf{2.0 $\pm$ 0.0} & 7.0 $\pm$ 2.8 \\"
    assert row in format_table(results, "rules")
    row = "| d        | 2.000 ± 1.414 | 2.010 ± 0.014 | **7.000 ± 2.828** |"
    assert row in format_table(results, "f1", markup="markdown")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_fits_the_page_whatever_the_names(results_of, tmp_path):
    names = [r"\a{b", "50% & #1", "$x_1^2~", "[a]", "*", "ε≤0.1 Ω", "Demšar ø ą þ «é»", "中文 🙂"]
    names += ["a--b\r\n\n\t\x00\x7f", "αβγδεζηθικλμνξπρστυφχψω", "ΓΔΘΛΞΠΣΥΦΨ", "àáâãāăżäåőčçßæœłı"]
    scores = np.random.default_rng(0).random((len(names), 70))
    results = results_of(dict(zip(names, scores, strict=True)))
    results["dataset"] = results["dataset"].replace({f"set{i}": n for i, n in enumerate(names[:6])})
    body = as_latex(sections_of(results).values())
    document = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document, encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert log.returncode == 0, log.stdout
    assert "Overfull" not in log.stdout
