"""NSGA-II's order of survival: non-dominated sorting and crowding distance, on arrays."""

import numpy as np

from pymoo_fuzzy._utils.compile import kernel


def best_first(
    F: np.ndarray, CV: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the order of survival, and the ranks and crowding distances in that order.

    Infeasible solutions follow the feasible ones by their violation `CV`, each with a rank of its
    own. Repeats come last.
    """
    if CV is None or not CV.any():
        rank, crowding = rank_and_crowding(F)
        order = np.lexsort((-crowding, rank))
        return order, rank[order], crowding[order]
    violation = CV[:, 0]
    rank, crowding = np.zeros(len(F), np.int64), np.zeros(len(F))
    is_repeat, is_feasible = np.zeros(len(F), bool), violation <= 0
    for group, scores in ((is_feasible, F), (~is_feasible, np.hstack([CV, F]))):
        rank[group], crowding[group] = rank_and_crowding(scores[group])
        is_repeat[group] = rank[group] == group.sum()
    order = np.lexsort((-crowding, rank, violation, is_repeat))
    on_a_front = (is_feasible & ~is_repeat)[order]
    return order, np.where(on_a_front, rank[order], np.arange(len(F))), crowding[order]


def rank_and_crowding(F: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each solution's front and crowding distance. A repeat has the rank `len(F)`."""
    columns = np.array(F.T, float, order="C")
    rank, crowding = np.empty(len(F), np.int64), np.zeros(len(F))
    _assign_ranks(columns, np.lexsort(columns[::-1]), rank)
    _add_crowding(columns, columns.argsort(kind="stable"), rank, crowding)
    return rank, crowding


@kernel()
def _assign_ranks(columns: np.ndarray, order: np.ndarray, rank: np.ndarray) -> None:
    """Put each solution on the first front where none dominates it.

    `order` is lexicographic, so only an earlier solution can dominate a later one.
    """
    n_objectives, n = columns.shape
    # Each front is a linked list, from its newest member back.
    newest, previous = np.empty(n, np.int64), np.empty(n, np.int64)
    n_fronts = 0
    for place in range(n):
        i, is_repeat = order[place], place > 0
        for m in range(n_objectives):
            is_repeat &= columns[m, i] == columns[m, order[place - 1]]
        if is_repeat:
            rank[i] = n
            continue
        front, rival = 0, newest[0] if n_fronts else -1
        while rival >= 0:
            dominates = True
            for m in range(1, n_objectives):
                dominates &= columns[m, rival] <= columns[m, i]
            if dominates:
                front += 1
                rival = newest[front] if front < n_fronts else -1
            else:
                # With two objectives, the newest member is the best on the second.
                rival = previous[rival] if n_objectives > 2 else -1
        previous[i] = newest[front] if front < n_fronts else -1
        rank[i], newest[front], n_fronts = front, i, max(n_fronts, front + 1)


@kernel()
def _add_crowding(
    columns: np.ndarray, orders: np.ndarray, rank: np.ndarray, crowding: np.ndarray
) -> None:
    """Add up the gaps to each solution's neighbours on its front. `orders` sorts each column."""
    n_objectives, n = columns.shape
    first, last = np.empty(n + 1, np.int64), np.empty(n + 1, np.int64)
    before = np.empty(n, np.int64)
    for m in range(n_objectives):
        for front in range(n + 1):
            last[front] = -1
        for i in orders[m]:
            before[i], last[rank[i]] = last[rank[i]], i
            if before[i] < 0:
                first[rank[i]] = i
        for i in range(n):
            low, high, j = first[rank[i]], last[rank[i]], before[i]
            if j >= 0 and columns[m, high] > columns[m, low]:
                gap = (columns[m, i] - columns[m, j]) / (columns[m, high] - columns[m, low])
                crowding[i] += gap
                crowding[j] += gap
            if j < 0 or i == high:
                crowding[i] = np.inf
