"""Print a model's rules and labels."""

from argparse import Namespace

from pymoo_fuzzy.files.models import load_model


def run(options: Namespace) -> None:
    """Print the audit."""
    audit = load_model(options.model).audit()
    forms = {"text": audit.__repr__, "latex": audit.to_latex, "html": audit.to_html}
    print(forms[options.format]())
