"""The scikit-learn estimators, and what a fitted one offers."""
