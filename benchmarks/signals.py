"""Times NumPy, SciPy and PyTorch beside each case of signals.cpp, on its operands and one thread.

It also checks that each of them gives tenfold's result.
"""

import statistics
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.fft
import torch
from scipy import signal
from turns import least_nanoseconds, least_times

Peer = Callable[[], Any]
HANN = torch.hann_window(400)


def log_mel_in_torch(audio: Any, filters: Any) -> Any:
    power = torch.stft(audio, 400, 160, window=HANN, return_complex=True)[..., :-1].abs() ** 2
    level = torch.clamp(filters @ power, min=1e-10).log10()
    return (torch.maximum(level, level.max() - 8) + 4) / 4


def log_mel_in_numpy(rfft: Callable[[Any], Any], audio: Any, filters: Any) -> Any:
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(audio, 200, "reflect"), 400)[:-1:160]
    level = np.log10(np.maximum(filters @ (np.abs(rfft(frames * HANN.numpy())) ** 2).T, 1e-10))
    return (np.maximum(level, level.max() - 8) + 4) / 4


def peers(name: str, x: Any, other: Any) -> list[Peer]:
    tx, t_other = torch.from_numpy(x), torch.from_numpy(other)
    if name == "log_mel":
        found = [partial(log_mel_in_numpy, f.rfft, x, other) for f in (np.fft, scipy.fft)]
        return [*found, partial(log_mel_in_torch, tx, t_other)]
    if name == "convolve":
        ways: list[Peer] = [partial(f, x, other) for f in (signal.fftconvolve, signal.oaconvolve)]
        if x.size * other.size < 2e8:
            taps, pads = t_other.flip(0)[None, None], other.size - 1
            ways.append(partial(np.convolve, x, other))
            ways.append(lambda: torch.conv1d(tx[None], taps, padding=pads))
        return ways
    if name == "recurrence":
        return [partial(signal.lfilter, np.ones(1, x.dtype), np.array([1, -other], x.dtype), x)]
    if name == "lfilter":
        return [partial(signal.lfilter, other[0], other[1], x)]
    if name == "sosfilt":
        return [partial(signal.sosfilt, other, x)]
    on_arrays = [partial(getattr(module, name), x) for module in (np.fft, scipy.fft)]
    return [*on_arrays, partial(getattr(torch.fft, name), tx)]


def times_of(fields: list[str], folder: Path) -> tuple[str, list[float]]:
    """A case, tenfold's time and that of the best peer."""
    name, nanoseconds = fields
    x, other, result = (np.load(folder / f"{file}.npy") for file in ("x", "other", "result"))
    title = f"{name}\t{x.dtype} {x.shape}" + (f", {other.size} taps" if name == "convolve" else "")
    all_peers = peers(name, x, other)
    for peer in all_peers:
        if not np.abs(np.asarray(peer()) - result).max() <= 1e-4 * np.abs(result).max():
            raise SystemExit(f"{title}: the results differ")
    return title, [float(nanoseconds), min(least_nanoseconds(peer, 3) for peer in all_peers)]


def table(program: Path, only: str = "") -> str:
    """Prints the speed over the best peer's for each case, and sums it up for each function."""
    torch.set_num_threads(1)
    speeds: dict[str, dict[str, float]] = defaultdict(dict)
    for title, (ours, theirs) in least_times(program, only, times_of).items():
        name, operands = title.split("\t")
        speeds[name][operands] = theirs / ours
        print(f"{name} of {operands}: {ours / 1000:.1f} µs, speed {theirs / ours:.2f}")
    text = (
        "The speed over the best of NumPy, SciPy and PyTorch, with Eigen's own transform:\n\n"
        "| Function | Mean | Median | Losses | Worst | At |\n|---|---|---|---|---|---|\n"
    )
    for name, cases in speeds.items():
        ratios, worst = list(cases.values()), min(cases, key=cases.__getitem__)
        text += (
            f"| `{name}` | {statistics.geometric_mean(ratios):.2f} "
            f"| {statistics.median(ratios):.2f} | {sum(r < 1 for r in ratios)} of {len(ratios)} "
            f"| {cases[worst]:.2f} | {worst} |\n"
        )
    return text


if __name__ == "__main__":
    print(table(Path(sys.argv[1]), *sys.argv[2:]))
