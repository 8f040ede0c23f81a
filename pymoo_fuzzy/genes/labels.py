"""Write genes into the labels that they belong to."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase


def with_label_genes(
    knowledge_base: KnowledgeBase,
    field: Literal["shifts", "widths"],
    genes: Iterable[tuple[tuple[int, int], float]],
) -> KnowledgeBase:
    """Return the knowledge base with a new shift or width for each (feature, label) in `genes`."""
    partitions: list[Any] = list(knowledge_base.partitions)
    changed: dict[int, list[float]] = {}
    for (feature, label), gene in genes:
        changed.setdefault(feature, list(getattr(partitions[feature], field)))[label] = gene
    for feature, values in changed.items():
        partitions[feature] = replace(partitions[feature], **{field: values})
    return replace(knowledge_base, partitions=tuple(partitions))
