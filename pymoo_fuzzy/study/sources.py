"""Find the data sets in a folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from pymoo_fuzzy.files._text import unpacked_name
from pymoo_fuzzy.files.datasets import DATA_SUFFIXES
from pymoo_fuzzy.study.store import JOURNAL

# As in yeast4-5-1tra.dat, bupa-10dobscv-3tst.dat and monk-2-5x2-1tra.dat.
_FOLD_FILE = re.compile(
    r"(?P<name>.+)-(?P<scheme>\d+[a-z]*\d*)-(?P<fold>\d+)(tra|tst)(?P<suffix>\.dat(\.\w+)?)"
)
_NOTES = ("readme.txt", "license.txt", "licence.txt")


@dataclass(frozen=True)
class Source:
    """A data set on disk: one file at `path`, or KEEL's training and test file for each fold."""

    name: str
    path: Path
    fold_files: dict[int, tuple[Path, Path]] = field(default_factory=dict)


def find_sources(folder: Path) -> list[Source]:
    """The data sets in `folder` and below, sorted by their names, which are distinct."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder.")
    files = list(_data_files(folder))
    folded = _folded_sources(files)
    whole = [
        Source(unpacked_name(file).stem, file)
        for file in files
        if not _FOLD_FILE.fullmatch(file.name) and not any(_is_whole_of(file, s) for s in folded)
    ]
    sources = folded + whole
    if not sources:
        raise ValueError(f"{folder} holds no data files ({', '.join(sorted(DATA_SUFFIXES))}).")
    uses = Counter(source.name for source in sources)
    named = [
        replace(s, name=s.path.relative_to(folder).as_posix()) if uses[s.name] > 1 else s
        for s in sources
    ]
    return sorted(named, key=lambda source: source.name)


def _data_files(folder: Path) -> Iterator[Path]:
    if (folder / JOURNAL).exists():
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if path.is_dir():
            yield from _data_files(path)
        elif (
            unpacked_name(path).suffix.lower() in DATA_SUFFIXES and path.name.lower() not in _NOTES
        ):
            yield path


def _folded_sources(files: list[Path]) -> list[Source]:
    groups: dict[tuple[str, Path], dict[int, tuple[Path, Path]]] = defaultdict(dict)
    for file in files:
        if match := _FOLD_FILE.fullmatch(file.name):
            prefix = f"{match['name']}-{match['scheme']}"
            train, test = (
                file.with_name(f"{prefix}-{match['fold']}{part}{match['suffix']}")
                for part in ("tra", "tst")
            )
            for half in (train, test):
                if not half.exists():
                    raise ValueError(f"{file} has no partner: {half.name} is missing.")
            groups[match["name"], file.with_name(prefix)][int(match["fold"])] = (train, test)
    return [Source(*key, dict(sorted(folds.items()))) for key, folds in groups.items()]


def _is_whole_of(file: Path, folded: Source) -> bool:
    # KEEL spells some names in two ways: new-thyroid2 and newthyroid2.
    same_name = unpacked_name(file).stem.replace("-", "") == folded.name.replace("-", "")
    return same_name and folded.path.is_relative_to(file.parent)
