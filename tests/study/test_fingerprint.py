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
