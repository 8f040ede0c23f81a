"""Give a fitted classifier an operating point."""

from dataclasses import replace

from pymoo_fuzzy.fuzzy.decisions import Threshold


def at_risk(model, label, risk):
    base = model.knowledge_base_
    base = base.with_risk(base.risk, Threshold(base.classes.index(label), risk))
    models = (replace(model.fitted_.model, knowledge_base=base),)
    return model.at(-1).set_fitted(model.fitted_._replace(models=models, point=0))
