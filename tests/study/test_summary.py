import numpy as np

from pymoo_fuzzy.study.markup import as_latex, as_markdown
from pymoo_fuzzy.study.summary import Section, summarise


def sections_of(results):
    about = {"folds": "5 stratified", "a test fold lacks a class": False}
    record = {"seeds": [0], "datasets": dict.fromkeys(results["dataset"], about)}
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
    assert "Not ranked, as fits failed: b." in sections["Friedman ranks of balanced accuracy"].notes
    assert sections["Balanced accuracy by data set"].tables[0][2][2:] == ["0.800", "failed"]


def test_names_stay_text():
    sections = [Section("T", [], [[["Name", "N"], [r"a_b% <b> $x$ | _c\d", "1"]]])]
    assert r"| a_b% &lt;b&gt; \$x\$ \| \_c\\d |   1 |" in as_markdown(sections)
    latex = r"a\_b\% \textless{}b\textgreater{} \$x\$ \textbar{} \_c\textbackslash{}d & 1 \\"
    assert latex in as_latex(sections)
