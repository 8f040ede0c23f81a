import pytest

from pymoo_fuzzy.study.sources import find_sources


def sources_of(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return {source.name: list(source.fold_files) for source in find_sources(folder)}


@pytest.mark.parametrize("scheme", ["5", "10", "5x2", "10dobscv"])
def test_fold_files_take_the_place_of_the_whole_file(tmp_path, scheme):
    folds = [f"a/f/a-1_vs_2-{scheme}-{k}{part}.dat" for k in (10, 2) for part in ("tra", "tst")]
    found = sources_of(tmp_path, *folds, "a/a1_vs_2.dat", "a/other.CSV")
    assert found == {"a-1_vs_2": [2, 10], "other": []}


def test_equal_names_are_told_apart_and_other_files_skipped(tmp_path):
    others = [".hidden/b.csv", "~$b.xlsx", "README.txt", "b.png"]
    assert list(sources_of(tmp_path, "x/a.csv", "y/a.csv", *others)) == ["x/a.csv", "y/a.csv"]


def test_compressed_files_go_by_their_plain_names(tmp_path):
    folds = ["a-5-1tra.dat.gz", "a-5-1tst.dat.gz"]
    found = sources_of(tmp_path, *folds, "a.dat.gz", "b.tsv.gz", "c.data", "d.tar.gz")
    assert found == {"a": [1], "b": [], "c": []}


def test_refusals(tmp_path):
    with pytest.raises(ValueError, match="is not a folder"):
        find_sources(tmp_path / "absent")
    with pytest.raises(ValueError, match="holds no data files"):
        find_sources(tmp_path)
    with pytest.raises(ValueError, match=r"a-5-1tst\.dat is missing"):
        sources_of(tmp_path, "a-5-1tra.dat")


@pytest.mark.parametrize("suite", ["imbalanced-high", "imbalanced-low"])
def test_keel_suites_have_22_sets_of_five_folds(shared_data, suite):
    assert list(sources_of(shared_data / suite).values()) == [[1, 2, 3, 4, 5]] * 22
