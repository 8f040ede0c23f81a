"""One self-contained HTML page about a fitted classifier."""

from pymoo_fuzzy.report.page import html_report

__all__ = ["html_report"]
