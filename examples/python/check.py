"""Runs the module `fused` on arrays of the libraries that are named: numpy, torch or both."""

import argparse
import importlib
from typing import Any

import fused
import numpy as np


def check(library: Any) -> None:
    values = np.random.default_rng(0).standard_normal((6, 50), dtype=np.float32)
    for x in (values, values.T, values[::2, 1::3], values[:0]):
        gate = values[:1, :1]
        gated = x / (1 + np.exp(-gate))
        expected = gated / np.sqrt((gated**2).mean(1, keepdims=True) + 1e-5)
        result = library.from_dlpack(fused.gated_norm(library.asarray(x), library.asarray(gate)))
        np.testing.assert_allclose(np.asarray(result), expected, rtol=1e-5, strict=True)

    doubles = library.asarray(values.astype(np.float64))
    with np.testing.assert_raises_regex(ValueError, "holds float64, not float32"):
        fused.gated_norm(doubles, doubles)
    print(f"{library.__name__} {library.__version__}: the results agree")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="+", choices=["numpy", "torch"])
    for name in parser.parse_args().libraries:
        check(importlib.import_module(name))
