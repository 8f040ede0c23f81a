"""Scoring without Python: one description of a model, written as SQL or as a workbook."""
