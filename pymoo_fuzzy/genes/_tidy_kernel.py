"""The compiled loop that gives each set of rules one spelling."""

import numpy as np

from pymoo_fuzzy._utils.compile import kernel


@kernel()
def tidy_rules(
    terms: np.ndarray, classes: np.ndarray, features: np.ndarray, twins: np.ndarray
) -> None:
    """Sort each rule's terms in place, one for each feature, and empty any repeat of a rule.

    `terms` is solutions × rules × conditions, and is left padded at the end with -1. `features` and
    `twins` have an entry for each term. On its own, a term makes the same rule as its twin.
    """
    width = terms.shape[2]
    given = np.empty(width, np.int64)
    for solution in range(len(terms)):
        rules = terms[solution]
        for r in range(len(rules)):
            for place in range(width):
                given[place], rules[r, place] = rules[r, place], -1
            for place in range(width):
                last, least = rules[r, place - 1] if place else -1, -1
                for term in given:
                    is_new = term > last and (last < 0 or features[term] != features[last])
                    if is_new and (least < 0 or term < least):
                        least = int(term)
                if least < 0:
                    break
                rules[r, place] = least
            for earlier in range(r if rules[r, 0] >= 0 else 0):
                is_single, first = width == 1 or rules[r, 1] < 0, rules[earlier, 0]
                is_same = first == rules[r, 0] or (is_single and first == twins[rules[r, 0]] >= 0)
                for place in range(1, width):
                    is_same &= rules[earlier, place] == rules[r, place]
                if is_same and classes[solution, earlier] == classes[solution, r]:
                    for place in range(width):
                        rules[r, place] = -1
                    break
