"""Has copy_archive read what NumPy and safetensors write, and has them read its copies."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from unittest import mock

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

Arrays = dict[str, NDArray[np.generic]]
KEPT_TYPES = {"bool", "uint8", "int64", "complex64", "scalar"}


def samples() -> Arrays:
    values = np.random.default_rng(1).integers(0, 100, (3, 5))
    others = ["int8", "int16", "int32", "uint16", "uint32", "uint64", "float32", "float64"]
    arrays: Arrays = {name: values.astype(name) for name in ["uint8", "int64", *others]}
    return arrays | {
        "bool": values > 50,
        "complex64": (values - 2j * values).astype("complex64"),
        "scalar": np.array(0.1),
        "empty": np.zeros((0, 3), "float32"),
        "every half": np.arange(1 << 16, dtype="uint16").view("float16").reshape(256, 256),
        'läyer.0/"weight"': np.zeros((700, 900), "float32"),
    }


def check(program: str, source: Path, expected: Arrays) -> None:
    zipped, safe = source.with_name("copy.npz"), source.with_name("copy.safetensors")
    subprocess.run([program, source, zipped, safe], check=True)
    with np.load(zipped) as archive:
        copies = [dict(archive), safetensors.numpy.load_file(safe)]
    for copy in copies:
        assert copy.keys() == expected.keys()
        for name, array in expected.items():
            wanted = array if name in KEPT_TYPES else array.astype("float32")
            np.testing.assert_array_equal(copy[name], wanted, err_msg=name, strict=True)


def main(program: str, folder: Path) -> None:
    zipped, safe = folder / "theirs.npz", folder / "theirs.safetensors"
    for arrays in samples(), {}:
        for metadata in None, {"format": "pt"}:
            if arrays or not metadata:  # with neither, the package cannot read its own file
                safetensors.numpy.save_file(arrays, safe, metadata)
                check(program, safe, arrays)
        if arrays:
            arrays["fortran"] = np.asfortranarray(arrays["int16"])
            arrays["big-endian"] = arrays["float64"].astype(">f8")
        for save in np.savez, np.savez_compressed:
            # The low limit gives the records of an archive of over 4 GB.
            for limit in (1 << 31) - 1, 10:
                with mock.patch.object(zipfile, "ZIP64_LIMIT", limit):
                    save(zipped, allow_pickle=False, **arrays)
                check(program, zipped, arrays)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(sys.argv[1], Path(name))
