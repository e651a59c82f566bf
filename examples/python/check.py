"""Runs the module `fused` on arrays of the libraries that are named: numpy, torch or both."""

import argparse
import ctypes
import importlib
from types import SimpleNamespace
from typing import Any

import fused
import numpy as np


def check_values(library: Any) -> None:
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


def before_1_0(array: Any) -> Any:
    """The array from a producer that has only unversioned capsules."""
    return SimpleNamespace(
        __dlpack__=lambda **_: array.__dlpack__(), __dlpack_device__=array.__dlpack_device__
    )


def check_sharing(library: Any) -> None:
    x = library.ones((300, 400), dtype=library.float32)
    result = fused.gated_norm(before_1_0(x), x)
    first = library.from_dlpack(result)
    views = [
        library.from_dlpack(result),
        library.from_dlpack(result, copy=False),
        library.from_dlpack(result, device="cpu"),
        library.from_dlpack(before_1_0(result)),
    ]
    copy = library.from_dlpack(result, copy=True)
    assert all(np.shares_memory(np.asarray(view), np.asarray(first)) for view in views)
    assert not np.shares_memory(np.asarray(copy), np.asarray(first))
    del result, first
    while views:  # the last one is then the only owner
        np.testing.assert_array_equal(np.asarray(views.pop()), np.asarray(copy))


def check_capsules() -> None:
    x = np.ones((2, 3), dtype=np.float32)
    result = fused.gated_norm(x, x)
    assert result.__dlpack_device__() == (1, 0)
    for version in (None, (0, 8)):
        assert '"dltensor"' in repr(result.__dlpack__(max_version=version))
    for version in ((1, 0), (2, 0)):
        assert '"dltensor_versioned"' in repr(result.__dlpack__(max_version=version))

    pointer_in = ctypes.pythonapi.PyCapsule_GetPointer
    pointer_in.argtypes = ctypes.py_object, ctypes.c_char_p
    pointer_in.restype = ctypes.POINTER(ctypes.c_uint64)
    for copy in (None, False, True):
        capsule = result.__dlpack__(stream=None, max_version=(1, 0), dl_device=(1, 0), copy=copy)
        flags = pointer_in(capsule, b"dltensor_versioned")[3]
        assert flags == (2 if copy else 0)  # DLPACK_FLAG_BITMASK_IS_COPIED

    with np.testing.assert_raises_regex(BufferError, "dl_device"):
        result.__dlpack__(dl_device=(2, 0), copy=True)
    with np.testing.assert_raises_regex(ValueError, "stream"):
        result.__dlpack__(stream=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="+", choices=["numpy", "torch"])
    for name in parser.parse_args().libraries:
        library = importlib.import_module(name)
        check_values(library)
        check_sharing(library)
        print(f"{name} {library.__version__}: the results agree")
    check_capsules()
