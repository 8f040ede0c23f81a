"""Redraw every picture in docs/images: python docs/make_images.py"""

from pathlib import Path

from matplotlib import pyplot
from PIL import Image
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

from pymoo_fuzzy import FuzzyRuleClassifier, IntervalClassifier, PittsburghClassifier, Search, plots

FOLDER = Path(__file__).parent / "images"


def save(name, ax):
    path = FOLDER / f"{name}.png"
    ax.figure.savefig(path, dpi=110)
    pyplot.close(ax.figure)
    # A palette makes the file about a third of the size.
    with Image.open(path) as picture:
        small = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    small.save(path, optimize=True)


def main():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    y = y.map({0: "malignant", 1: "benign"}).rename("tumour")
    X, X_test, y, y_test = train_test_split(X, y, stratify=y, random_state=0)
    model = FuzzyRuleClassifier(max_rules=6, random_state=0).fit(X, y)
    evolved = FuzzyRuleClassifier(max_rules=4, search=Search(scan=False), random_state=0).fit(X, y)
    pair = ["worst radius", "worst texture"]
    interval = IntervalClassifier().fit(X[pair], y)
    closest_call = model.predict_proba(X_test).max(axis=1).argmin()

    FOLDER.mkdir(exist_ok=True)
    save("rules", plots.plot_rules(model))
    save("effects", plots.plot_effects(model, X))
    save("labels", plots.plot_labels(model, "area error", X, y))
    save("labels-interval", plots.plot_labels(interval, pair[0], X[pair], y))
    save("explanation", plots.plot_explanation(model, X_test.iloc[closest_call]))
    save("surface", plots.plot_surface(model, X, y, ["worst perimeter", "worst concave points"]))
    save("trade-off", plots.plot_trade_off(model, X_test, y_test))
    save("front", plots.plot_front(evolved))
    save("classifiers", plots.plot_front(PittsburghClassifier(random_state=0).fit(X, y)))
    save("convergence", plots.plot_convergence(evolved))


if __name__ == "__main__":
    main()
