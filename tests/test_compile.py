import numba
import pytest

from pymoo_fuzzy._utils.compile import kernel


def double(x):
    return 2 * x


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("kept_share", [0, 0.5])
def test_a_damaged_cache_file_is_replaced(suffix, kept_share, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert kernel()(double)(2) == 4
    (file,) = tmp_path.rglob(f"*.{suffix}")
    content = file.read_bytes()
    file.write_bytes(content[: int(kept_share * len(content))])
    recompiled, reloaded = kernel()(double), kernel()(double)
    assert recompiled(2) == reloaded(2) == 4
    assert not recompiled.stats.cache_hits
    assert reloaded.stats.cache_hits
