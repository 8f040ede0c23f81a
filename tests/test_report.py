import subprocess
import sys
from base64 import b64decode
from html.parser import HTMLParser
from importlib.metadata import version
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, PittsburghClassifier, load_model
from pymoo_fuzzy.objectives import equal_opportunity_gap, false_positive_rate
from pymoo_fuzzy.report import html_report

NAMES = ["<script>a</script>", '"><img src=x> $\\bad{$']


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.images, self.texts = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.images += [dict(attributes)] * (tag == "img")

    def handle_data(self, data):
        self.texts += [data] * bool(data.strip())

    def after(self, text, count):
        start = self.texts.index(text) + 1
        return self.texts[start : start + count]


@pytest.fixture(scope="module")
def table():
    X = pd.DataFrame(np.random.default_rng(0).uniform(size=(200, 2)), columns=NAMES)
    y = pd.Series(np.where(X.sum(axis=1).rank() > 150, "<b>", "a & b"), name="</title><i>")
    return X, y


@pytest.fixture(scope="module")
def model(table):
    rules = [f"IF {name} is at least High THEN <b>" for name in NAMES]
    return FuzzyRuleClassifier(initial_rules=rules, max_rules=3, random_state=0).fit(*table)


@pytest.fixture(scope="module")
def page(model, table):
    scores = pd.DataFrame({"<u>": [0.7, 0.8, 0.9], "failed": [0.5, np.nan, 0.5]})
    return Page(html_report(model, *table, scores))


def test_names_stay_text(page):
    assert not page.tags & {"script", "b", "i", "u", "link", "a"}
    assert "Fuzzy rules for </title><i>" in page.texts
    assert {f"Labels of {name}" for name in NAMES} <= {image["alt"] for image in page.images}


def test_tables_hold_the_classes_scores_and_rules(page, model):
    assert page.after("Training rows", 1) == ["200: 50 of <b> (25.0%), 150 of a & b (75.0%)"]
    assert page.after("Seed", 3) == ["0", "Learned by", f"pymoo-fuzzy {version('pymoo-fuzzy')}"]
    assert page.after("<u>", 4) == ["0.800", "0.100", "0.700", "0.900"]
    assert page.after("failed", 4) == ["–"] * 4
    assert set(model.audit().rules["rule"]) <= set(page.texts)


def test_pictures_are_embedded(page):
    for image in page.images:
        kind, content = image["src"].split(",")
        assert kind == "data:image/png;base64"
        assert imread(BytesIO(b64decode(content)))[..., :3].std() > 0.05
    titles = " ".join(image["alt"] for image in page.images)
    assert all(word in titles for word in ("rules for", "Predicted", "tuning", "Convergence"))


def test_a_model_without_rules_has_only_tables(model, table):
    empty = FuzzyRuleClassifier.from_knowledge_base(model.knowledge_base_.with_rules([]), *table)
    page = Page(html_report(empty, *table))
    assert not page.images
    assert not {
        "How the rules were found",
        "The rules in pictures",
        "Cross-validated scores",
    } & set(page.texts)
    assert any("If no rule fires" in text for text in page.texts)


def test_chi_on_one_feature_needs_no_pyplot():
    script = (
        "import sys; from pymoo_fuzzy import ChiClassifier; from pymoo_fuzzy.report import *;"
        "X, y = [[0], [1]], [0, 1]; page = html_report(ChiClassifier().fit(X, y), X, y);"
        "print(page.count('<img'), 'matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"4", b"False"]


def test_a_list_of_rows_gives_the_same_page_as_the_frame(table):
    X, y = table[0].iloc[:, :1], table[1]
    chi = ChiClassifier().fit(X, y)
    same = html_report(chi, X.to_numpy().tolist(), y) == html_report(chi, X, y)
    assert same  # no slow diff of the pictures


def test_only_other_rows_are_held_out_evidence(table):
    X, y = table[0].iloc[:, :1], table[1]
    chi = ChiClassifier().fit(X[:100], y[:100])
    held_out = chi.validate(X[100:], y[100:], groups=pd.Series(["<u>"] * 100, name="<i>"))
    stability = chi.stability(X[:100], y[:100], n_resamples=2)
    page = Page(html_report(chi, X, y, validation=held_out, stability=stability))
    assert page.after("ROC AUC", 1) == [f"{held_out.scores.loc['roc_auc', 'value']:.3f}"]
    assert not page.tags & {"b", "i", "u"}
    headings = [
        "Rules",
        "Held-out evidence",
        "Each feature's effect on risk",
        "By <i>",
        "Stability",
    ]
    assert [text for text in page.texts if text in headings] == headings

    with pytest.warns(UserWarning, match="learned from"):
        page = Page(html_report(chi, X, y, validation=chi.validate(X[:100], y[:100])))
    assert "There is none" in page.after("Held-out evidence", 1)[0]
    assert page.after("Fit to the training rows", 1) == ["Scores on the training rows"]
    with pytest.raises(ValueError, match="of this model at this threshold"):
        html_report(chi.with_threshold(risk=0.1), X, y, validation=held_out)


def test_weights_are_named_and_drawn_and_rows_are_real(table):
    X, y = table[0].iloc[:, :1], table[1]
    weights = np.random.default_rng(0).lognormal(0, 1.5, 200)
    chi = ChiClassifier().fit(X, y, sample_weight=weights)
    page, plain = (Page(html_report(chi, X, y, sample_weight=w)) for w in (weights, None))
    share = np.average(y == "<b>", weights=weights)
    assert page.after("Training rows", 1)[0].startswith(
        f"200: 50 of <b> ({share:.1%} of the weight)"
    )
    assert "50 of <b>, 150 of a & b" in str(chi.audit())
    assert "had weights" in str(chi.audit())
    same = [a["alt"] for a, b in zip(page.images, plain.images, strict=True) if a == b]
    assert same == [f"{chi.knowledge_base_.n_rules} rules for </title><i>"]


def test_constraints_are_named_and_measured(table, tmp_path):
    def few_alarms(batch):
        return false_positive_rate(batch) - 0.2

    X, y = table[0].assign(group=np.arange(200) % 2 == 0), table[1]
    gap = equal_opportunity_gap("group")
    model = PittsburghClassifier(
        constraints=[few_alarms, lambda batch: gap(batch) - 0.9],
        exclude=["group"],
        termination=("n_gen", 3),
        random_state=0,
    ).fit(X[:100], y[:100])
    page = Page(html_report(model, X[NAMES][100:], y[100:]))
    rate = np.mean(model.predict(X[100:])[y[100:] != "<b>"] == "<b>")
    assert "Constraints on held-out rows" in page.texts
    assert float(page.after("few_alarms", 1)[0]) == pytest.approx(rate - 0.2, abs=1e-3)
    assert "needs the column 'group'" in page.after("constraints[1]", 2)[1]
    assert "constraints=[few_alarms, lambda]" in page.after("Settings", 1)[0]
    validated = html_report(model, X[:100], y[:100], validation=model.validate(X[100:], y[100:]))
    assert Page(validated).after("few_alarms", 2) == page.after("few_alarms", 2)
    model.save(tmp_path / "m.json")
    loaded = Page(html_report(load_model(tmp_path / "m.json"), X, y))
    assert "few_alarms, constraints[1]" in loaded.after("Constraints", 1)[0]


def test_bad_input_is_named(table):
    chi = ChiClassifier().fit(*table)
    for scores in ({"a": [1]}, pd.DataFrame(), pd.DataFrame({"a": ["high"]})):
        with pytest.raises(ValueError, match="scores must be a DataFrame of numbers"):
            html_report(chi, *table, scores)
    with pytest.raises(ValueError, match="y is None"):
        html_report(chi, table[0], None)
