"""What the caller knows about the columns of a data file."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pymoo_fuzzy.data.spelling import index_by, tidy, without_case


@dataclass(frozen=True)
class ExpectedColumns:
    """The names of the columns that a model needs, that stay text, or that are left out."""

    needed: frozenset[str] | None = None
    text: frozenset[str] = frozenset()
    verbatim: frozenset[str] = frozenset()
    dropped: frozenset[str] = frozenset()
    #: The user's own marks for a gap, in any column that is not verbatim.
    gaps: frozenset[str] = frozenset()

    def uses(self, name: str) -> bool:
        """Tell whether a fault in this column matters."""
        return name not in self.dropped and (self.needed is None or name in self.needed)

    def spell(self, header: Iterable[str]) -> list[str]:
        """Tidy the names in a header, and give them the model's letter case."""
        names = list(map(tidy, header))
        if not self.needed:
            return names
        present = set(names)
        wanted = [self._by_case.get(without_case(name), name) for name in names]
        return [name if new in present else new for name, new in zip(names, wanted, strict=True)]

    @cached_property
    def _by_case(self) -> dict[str, str]:
        return index_by(without_case, self.verbatim.union(self.needed or ()))
