"""Score rows from a printed model alone, as a reader would. It shares no code with the package."""

import json
import re
from itertools import chain

import numpy as np
import pandas as pd

QUOTED = r'"(?:[^"\\]|\\.)*"'
NUMBER = r"-?\d(?:[\d,]*\d)?(?:\.\d+)?(?:e[-+]\d+)?"
T_NORMS = {
    "product": lambda degrees: np.prod(degrees, axis=0),
    "minimum": lambda degrees: np.min(degrees, axis=0),
    "lukasiewicz": lambda degrees: np.maximum(np.sum(degrees, axis=0) - len(degrees) + 1, 0),
}


def risks(text, X):
    """Return a frame with each row's risk of each class."""
    pattern = rf"({QUOTED}|.+?): ({NUMBER}) × [a-z ]+ ([-+] {NUMBER})(?:, |\.$)"
    evidence = scores(text, X)
    votes = by_class(after("and the votes are ", text))
    is_default = (evidence - votes / votes.sum()).max(axis=1) < 1e-12
    for name, slope, intercept in re.findall(pattern, after("Risks are the softmax of ", text)):
        evidence[unquote(name)] = evidence[unquote(name)] * number(slope) + number(intercept)
    odds = np.exp(evidence.sub(evidence.max(axis=1), axis=0))
    if ratio := after("risks are in the ratio of ", text):
        odds.loc[is_default] = by_class(ratio).to_numpy()
    return odds.div(odds.sum(axis=1), axis=0)


def by_class(text):
    pairs = re.findall(rf"({QUOTED}|.+?): ({NUMBER})(?:, |\.$)", text)
    return pd.Series({unquote(name): number(value) for name, value in pairs}, dtype=float)


def scores(text, X):
    """Return a frame with each class's log-odds, or its share of the votes."""
    collect, t_norm = re.search(r"the (sum|largest) of weight × firing \((\w+)\)", text).groups()
    baseline = by_class(after("starting from ", text) or after("and the votes are ", text))
    totals = pd.DataFrame(0.0, X.index, baseline.index)
    rule = rf"^(R\d+): IF (.+) THEN .+? is ({QUOTED}|.+) \(weight ({NUMBER})\)$"
    for name, antecedent, label, weight in re.findall(rule, text, re.MULTILINE):
        usual = re.search(rf"{name} ([^;]+)[;.]", after("usual degrees: ", text))[1].split(", ")
        conditions = zip(split(antecedent, " AND "), map(number, usual), strict=True)
        firing = T_NORMS[t_norm]([degree(words, mean, text, X) for words, mean in conditions])
        join = np.add if collect == "sum" else np.maximum
        totals[unquote(label)] = join(totals[unquote(label)], number(weight) * firing)
    if "starting from " in text:
        return totals + baseline
    totals.loc[totals.sum(axis=1) == 0] = baseline.to_numpy()
    return totals.div(totals.sum(axis=1), axis=0)


def degree(words, mean, text, X):
    feature, phrase = re.fullmatch(rf"({QUOTED}|.+?) is (.+)", words).groups()
    column = X[unquote(feature)]
    listed = re.search(rf"The categories of {re.escape(feature)}(?:, [a-z ]+,)? are (.+)\.", text)
    lists = {
        place: split(after(f"\nList {place} is ", text)[:-1], " or ")
        for place in re.findall(rf"(?:IF|AND) {re.escape(feature)} is (?:not )?in list (\d+)", text)
    }
    if not listed and phrase in ("0", "1") and not after(f"\n{words}: ", text):
        return np.where(column.isna(), mean, column == int(phrase))
    meaning = after(f"\n{words}: ", text)
    if listed or lists or phrase in ("True", "False"):
        spelled = [*(split(listed[1], "; ") if listed else ()), *chain(*lists.values())]
        categories = list(map(unquote, spelled)) or ["False", "True"]
        if found := re.fullmatch(r"(not )?in list (\d+)", phrase):
            names = lists[found[2]]
            phrase = f"neither {' nor '.join(names)}" if found[1] else " or ".join(names)
        cells = column.astype(object).map(str).str.removesuffix(".0").mask(column.isna())
        if phrase == "missing":
            return np.where(cells.isna() | cells.isin(categories), cells.isna(), mean)
        return np.where(cells.isin(categories), cells.isin(named(phrase, categories)), mean)
    if phrase == "missing":
        return column.isna().to_numpy(float)
    x = column.astype(float).to_numpy()
    slopes = slopes_of_label(meaning) if meaning else slopes_of_ramp(phrase)
    sides = [np.clip((x - zero) / (one - zero), 0, 1) for zero, one in slopes]
    return np.where(np.isnan(x), mean, np.min(sides, axis=0))


def slopes_of_ramp(phrase):
    """Return each slope as where it is 0 and where it is 1."""
    return [(number(a), number(b)) for a, b in re.findall(f"({NUMBER}) to ({NUMBER})", phrase)]


def slopes_of_label(meaning):
    numbers = [number(each) for each in re.findall(NUMBER, meaning)]
    if meaning.startswith("not at all up to"):
        return [numbers]
    if meaning.startswith("fully up to"):
        return [numbers[::-1]]
    *core, left, right = numbers
    return [(left, core[0]), (right, core[-1])]


def named(phrase, categories):
    if bound := re.fullmatch("at (least|most) (.+)", phrase):
        place = categories.index(unquote(bound[2]))
        return categories[place:] if bound[1] == "least" else categories[: place + 1]
    if negation := re.fullmatch("(?:not|neither) (.+)", phrase):
        return list(set(categories) - set(map(unquote, split(negation[1], " nor "))))
    return [unquote(name) for name in split(phrase, " or ")]


def split(text, separator):
    """Split at a separator, but not inside quotes."""
    return re.findall(rf"((?:{QUOTED}|.)+?)(?:{separator}|$)", text)


def after(start, text):
    return text.partition(start)[2].partition("\n")[0]


def unquote(name):
    return json.loads(name) if name.startswith('"') else name


def number(text):
    return float(text.replace(",", "").replace(" ", ""))
