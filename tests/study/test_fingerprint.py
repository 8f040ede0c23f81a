import os
import subprocess
import sys
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.operators.crossover.sbx import SBX
from sklearn.preprocessing import FunctionTransformer

from pymoo_fuzzy.study.fingerprint import describe, digest


@dataclass(frozen=True)
class Budget:
    size: int


def defined(source):
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    return namespace["thing"]


def cycle(n):
    items = [n]
    items.append(items)
    return items


@pytest.mark.parametrize(
    "make",
    [
        Budget,
        cycle,
        lambda n: NSGA2(crossover=SBX(eta=n)),
        lambda n: FunctionTransformer(lambda X: X * n),
        lambda n: partial(np.round, decimals=n),
        lambda n: np.insert(np.zeros(5000), 2500, n),
        lambda n: np.random.default_rng(n),
        lambda n: {0: 1, 1: n},
        lambda n: [np.sin, np.cos][n - 1],
        lambda n: defined(f"thing = lambda x: x + {n}"),
        lambda n: defined(
            f"K = {n}\ndef inner(): return K\nthing = lambda: [inner() for _ in 'a']"
        ),
        lambda n: defined(f"class A:\n  @property\n  def p(self): return {n}\nthing = A()"),
        lambda n: defined(f"class A:\n  def f(self): return A, {n}\nclass thing(A): pass"),
    ],
)
def test_equal_settings_agree_and_different_ones_do_not(make):
    first, again, other = (digest(describe(make(n))) for n in (1, 1, 2))
    assert first == again != other


def test_descriptions_are_the_same_in_every_process():
    code = """
from dataclasses import dataclass
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo_fuzzy.study.fingerprint import describe
@dataclass(frozen=True)
class Budget:
    size: int = 3
print(describe([SMSEMOA(), Budget(), set("abcdef"), lambda x: x in {"p", "q", "r"}]))
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}
        )
        for s in "12"
    )
    assert first == second
    assert b"pop_size" in first


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A user's package, which imports one of their modules only when it is called."""
    sources = {
        "mypkg/__init__.py": "",
        "mypkg/feats.py": "def pick(X):\n    import myhelper\n    return myhelper.columns(X)\n",
        "myhelper.py": "def columns(X): return X\n",
        "unrelated.py": "",
    }
    (tmp_path / "mypkg").mkdir()
    for name, source in sources.items():
        (tmp_path / name).write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    forget_project()


def forget_project():
    for name in ("mypkg", "mypkg.feats"):
        sys.modules.pop(name, None)


def append_a_line(file):
    file.write_text(file.read_text() + "edited = True\n")


@pytest.mark.parametrize("edited", ["mypkg/feats.py", "myhelper.py", "unrelated.py"])
@pytest.mark.parametrize(
    "script",
    [
        "import mypkg.feats\nthing = lambda X: mypkg.feats.pick(X)",
        "from mypkg.feats import pick as thing",
        "def thing(X):\n  from mypkg import feats\n  return feats.pick(X)",
    ],
)
def test_an_edit_to_any_file_within_reach_is_noticed(project, script, edited):
    before = describe(defined(script))
    append_a_line(project / edited)
    forget_project()
    assert (describe(defined(script)) == before) == (edited == "unrelated.py")


def test_old_code_in_memory_does_not_pass_for_the_edited_file(project):
    script = "from mypkg.feats import pick as thing"
    before = describe(defined(script))
    append_a_line(project / "mypkg/feats.py")
    stale = describe(defined(script))
    forget_project()
    assert len({before, stale, describe(defined(script))}) == 3
