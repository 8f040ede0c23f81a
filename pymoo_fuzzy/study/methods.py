"""Turn the methods that a user names into estimators."""

from collections.abc import Iterable, Mapping

from sklearn.base import BaseEstimator, clone, is_regressor

Methods = Iterable[str] | Mapping[str, str | BaseEstimator]


def resolve_methods(methods: Methods) -> dict[str, BaseEstimator]:
    """An unfitted, unseeded estimator for each name, in the order given."""
    if not isinstance(methods, Mapping):
        names = [methods] if isinstance(methods, str) else list(methods)
        if not all(isinstance(name, str) for name in names):
            raise ValueError('Estimators need names: give methods as {"name": estimator}.')
        methods = {name: name for name in names}
    if not methods:
        raise ValueError("A study needs at least one method.")
    return {str(name): seeded(_estimator(name, method), None) for name, method in methods.items()}


def seeded(estimator: BaseEstimator, seed: int | None) -> BaseEstimator:
    """A fresh copy of `estimator` in which every `random_state`, however deep, is `seed`."""
    copy = clone(estimator)
    settings = copy.get_params(deep=True)
    for value in settings.values():
        # Splitters such as KFold have a random_state that set_params cannot reach.
        if hasattr(value, "get_n_splits") and hasattr(value, "random_state"):
            value.random_state = seed
    names = [name for name in settings if name.rpartition("__")[2] == "random_state"]
    return copy.set_params(**dict.fromkeys(names, seed))


def _estimator(name: str, method: str | BaseEstimator) -> BaseEstimator:
    if isinstance(method, str):
        # Imported here so that workers load only the learners that they are sent.
        from pymoo_fuzzy.estimators.presets import PRESETS

        if method not in PRESETS:
            raise ValueError(f"Unknown method {method!r}; the presets are {', '.join(PRESETS)}.")
        return PRESETS[method]()
    is_classifier = (
        isinstance(method, BaseEstimator)
        and hasattr(method, "predict")
        and not is_regressor(method)
    )
    if not is_classifier:
        raise ValueError(f"Method {name!r} is neither a preset's name nor a classifier instance.")
    return method
