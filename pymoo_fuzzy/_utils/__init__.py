"""Plumbing that knows nothing of fuzzy rules."""
