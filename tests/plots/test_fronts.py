import copy

import numpy as np
import pytest

from pymoo_fuzzy import ChiClassifier
from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.plots import plot_convergence, plot_front, plot_trade_off


def with_runs(model, *runs):
    model = copy.copy(model)
    model.runs_ = runs
    return model


def test_the_front_and_its_chosen_point(learned, ax, words):
    run = learned.runs_[0]
    front, chosen = plot_front(learned, ax=ax).lines
    assert front.get_xydata().tolist() == run.F[:, ::-1].tolist()
    assert chosen.get_xydata().tolist() == [run.F[run.chosen, ::-1].tolist()]
    assert "run 0: rule search" in words(ax)
    assert "Chosen: IF" in words(ax)


def test_a_front_of_three_objectives_without_a_choice(learned, ax, words):
    run = Run("MOEAD", ("a", "b", "c"), np.eye(3), np.eye(3), None, np.ones((1, 2)))
    assert len(plot_front(with_runs(learned, run), -1, ax).lines) == 1
    assert "first two of 3 objectives are shown. No point was worth taking." in words(ax)


def test_runs_are_drawn_without_a_model(learned, ax):
    run = learned.runs_[0]
    assert plot_front(run, ax=ax).lines[0].get_xydata().tolist() == run.F[:, ::-1].tolist()
    ax.clear()
    assert len(plot_convergence(list(learned.runs_), ax).lines) == len(learned.runs_)
    with pytest.raises(ValueError, match="no runs"):
        plot_front([])


def test_one_objective_is_drawn_against_the_evaluations(ax):
    run = Run(
        "GA", ("error",), np.ones((1, 2)), np.array([[3.0]]), 0, np.array([[9.0, 5], [18, 3]])
    )
    best, chosen = plot_front(run, ax=ax).lines
    assert best.get_xydata().tolist() == [[9, 5], [18, 3]]
    assert chosen.get_xydata().tolist() == [[18, 3]]


def test_an_infeasible_run_says_so(learned, ax, words):
    run = learned.runs_[0]._replace(chosen=None, G=np.ones((1, 1)), constraints=("cost",))
    plot_front(run, ax=ax)
    assert "No point met the constraints" in words(ax)


def test_convergence_puts_runs_one_after_another(learned, ax):
    progress = [[10, 9], [20, 6], [30, 5]], [[4, -2], [8, -2]]
    runs = [learned.runs_[0]._replace(convergence=np.array(p, float)) for p in progress]
    first, flat = plot_convergence(with_runs(learned, *runs), ax).lines
    assert first.get_xydata().tolist() == [[10, 0], [20, 0.75], [30, 1]]
    assert flat.get_xydata().tolist() == [[34, 1], [38, 1]]


def test_the_trade_off_is_the_models_own(learned, table, ax):
    X, y = (part[:50] for part in table)
    front = learned.trade_off(X, y)
    trained, given, fitted = (line.get_xydata() for line in plot_trade_off(learned, X, y, ax).lines)
    assert trained.tolist() == front[["rules", "train_balanced_accuracy"]].to_numpy().tolist()
    assert given.tolist() == front[["rules", "balanced_accuracy"]].to_numpy().tolist()
    assert fitted.tolist() == trained[-1:].tolist()


def test_what_has_no_meaning_is_refused(learned, table):
    chi = ChiClassifier().fit(*table)
    for plot in (plot_front, plot_convergence):
        with pytest.raises(ValueError, match="ChiClassifier made no evolutionary runs"):
            plot(chi)
    with pytest.raises(ValueError, match="searched for nothing, so has no trade-off"):
        plot_trade_off(chi)
    with pytest.raises(ValueError, match="run must be a whole number"):
        plot_front(learned, len(learned.runs_))
