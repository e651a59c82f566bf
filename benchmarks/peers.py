"""NumPy and PyTorch as an expert writes them: in place, and with fused ops where there are any."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F

Dims = tuple[int, int, int]
Function = Callable[..., Any]

# As in cpu/entry.hpp.
EPS, GELU_K, GELU_C = 1e-5, math.sqrt(2 / math.pi), 0.044715
BETA1, BETA2, ADAM_EPS, ADAM_STEP, ADAM_SCALE = 0.9, 0.999, 1e-8, 1.535339933e-3, 10.02251315
LAST: dict[str, Any] = {"axis": -1, "keepdims": True}
TENTH_STEP = torch.tensor(10.0)


@dataclass
class Workload:
    """`shapes` has a word for each operand, of the letters r, c and d for the case's extents.
    The entries take the operands and then an output, and return the result."""

    shapes: str
    formula: Function
    numpy: list[Function]
    pytorch: list[Function]


def gelu(x: Any, out: Any) -> Any:
    np.multiply(x, x, out=out)
    out *= GELU_K * GELU_C
    out += GELU_K
    out *= x
    np.tanh(out, out=out)
    out += 1
    out *= x
    return np.multiply(out, 0.5, out=out)


def softmax(x: Any, out: Any = None) -> Any:
    e = np.exp(np.subtract(x, x.max(**LAST), out=out), out=out)
    return np.multiply(e, 1 / np.einsum("ij->i", e)[:, None], out=e)


def rms_norm(x: Any, gain: Any, out: Any = None) -> Any:
    scaled = np.multiply(x, 1 / np.sqrt(np.vecdot(x, x) / x.shape[-1] + EPS)[:, None], out=out)
    return np.multiply(scaled, gain, out=scaled)


def layer_norm(x: Any, gain: Any, bias: Any, out: Any = None) -> Any:
    return np.add(rms_norm(np.subtract(x, x.mean(**LAST), out=out), gain, out), bias, out=out)


def logsumexp(x: Any, out: Any = None) -> Any:
    peak = x.max(**LAST)
    shifted = x - peak
    return np.add(np.log(np.exp(shifted, out=shifted).sum(-1)), peak[:, 0], out=out)


def standardise(x: Any, out: Any = None) -> Any:
    d = np.subtract(x, x.mean(0), out=out)
    return np.multiply(d, 1 / np.sqrt(np.einsum("ij,ij->j", d, d) / len(x)), out=d)


def cosine(a: Any, b: Any, out: Any = None) -> Any:
    return np.divide(np.vecdot(a, b), np.sqrt(np.vecdot(a, a) * np.vecdot(b, b)), out=out)


def nearest(x: Any, centres: Any, out: Any = None) -> Any:
    gap = x[:, None] - centres
    return np.einsum("nkd,nkd->nk", gap, gap).argmin(-1, out=out)


def adam(g: Any, p: Any, m: Any, v: Any, out: Any = None) -> Any:
    step = np.multiply(g, 1 - BETA1, out=out)
    m *= BETA1
    m += step
    v *= BETA2
    v += np.multiply(np.square(g, out=step), 1 - BETA2, out=step)
    np.sqrt(v, out=step)
    step *= ADAM_SCALE / ADAM_STEP
    step += ADAM_EPS / ADAM_STEP
    return np.subtract(p, np.divide(m, step, out=step), out=p)


def fused_adam(g: Any, p: Any, m: Any, v: Any, _: Any) -> Any:
    rates = {"lr": 1e-3, "beta1": BETA1, "beta2": BETA2, "weight_decay": 0.0, "eps": ADAM_EPS}
    torch._fused_adam_([p], [g], [m], [v], [], [TENTH_STEP], **rates, amsgrad=False, maximize=False)
    return p


def cummin_indices(x: Any, out: Any = None) -> Any:
    records = x == np.minimum.accumulate(x, -1)
    return np.maximum.accumulate(records * np.arange(x.shape[-1]), -1, out=out)


def own_formula(shapes: str, numpy: Function, *pytorch: Function) -> Workload:
    return Workload(shapes, numpy, [numpy], list(pytorch))


def binary(shapes: str, op: str) -> Workload:
    return own_formula(
        shapes,
        lambda a, b, o=None: getattr(np, op)(a, b, out=o),
        lambda a, b, o: getattr(torch, op)(a, b, out=o),
    )


def along(shapes: str, op: str, axis: int, *more: Function) -> Workload:
    def numpy(x: Any, out: Any = None) -> Any:
        return getattr(np, op)(x, axis, out=out)

    return Workload(
        shapes, numpy, [numpy, *more], [lambda x, o: getattr(torch, op)(x, axis, out=o)]
    )


def summed(shapes: str, axis: int, subscripts: str) -> Workload:
    return along(shapes, "sum", axis, lambda x, o: np.einsum(subscripts, x, out=o))


AXPBY = own_formula(
    "r r",
    lambda a, b, o=None: np.add(np.multiply(a, 2, out=o), 3 * b, out=o),
    lambda a, b, o: torch.mul(a, 2, out=o).add_(b, alpha=3),
)
SOFTMAX = own_formula("rc", softmax, lambda x, o: torch.softmax(x, -1, out=o))

WORKLOADS = {
    "axpby": AXPBY,
    "axpby_n16": AXPBY,
    "gelu": Workload(
        "r",
        lambda x: 0.5 * x * (1 + np.tanh(GELU_K * (x + GELU_C * x * x * x))),
        [gelu],
        [lambda x, o: F.gelu(x, approximate="tanh", out=o)],
    ),
    "silu": own_formula(
        "r",
        lambda x, o=None: np.divide(
            x, np.add(np.exp(np.negative(x, out=o), out=o), 1, out=o), out=o
        ),
        lambda x, o: torch._C._nn.silu(x, out=o),
    ),
    "where": own_formula(
        "r r",
        lambda a, b, o=None: np.where(a > b, a * b, a + b),
        lambda a, b, o: torch.where(a > b, a * b, a + b, out=o),
    ),
    "image_norm": own_formula(
        "rc:bytes c c:positive",
        lambda x, m, s, o=None: np.subtract(np.multiply(x, 1 / (255 * s), out=o), m / s, out=o),
        lambda x, m, s, o: torch.addcmul(-m / s, o.copy_(x), 1 / (255 * s), out=o),
    ),
    "bias_add": binary("rc c", "add"),
    "row_scale": binary("rc r1", "multiply"),
    "scale_n3": binary("rc c", "multiply"),
    "add_transposed": own_formula(
        "rc cr",
        lambda a, b, o=None: np.add(a, b.T, out=o),
        lambda a, b, o: torch.add(a, b.T, out=o),
        lambda a, b, o: o.copy_(b.T).add_(a),
    ),
    "strided": own_formula(
        "rc",
        lambda x, o=None: np.multiply(x[:, ::2], 2, out=o),
        lambda x, o: torch.mul(x[:, ::2], 2, out=o),
    ),
    "sum_all": summed("r", 0, "i->"),
    "sqdist": own_formula(
        "r r",
        lambda a, b, o=None: np.dot(d := a - b, d),
        lambda a, b, o: F.mse_loss(a, b, reduction="sum"),
        lambda a, b, o: (d := a - b).dot(d),
    ),
    "sum_last": summed("rc", 1, "ij->i"),
    "sum_axis0": summed("rc", 0, "ij->j"),
    "sum_middle": summed("rcd", 1, "ijk->ik"),
    "sum_n3": summed("rc", 1, "ij->i"),
    "max_last": along("rc", "amax", 1),
    "argmax_last": along("rc", "argmax", 1),
    "var_last": own_formula(
        "rc",
        lambda x, o=None: np.divide(np.vecdot(d := x - x.mean(**LAST), d), x.shape[-1], out=o),
        lambda x, o: torch.var(x, -1, correction=0, out=o),
        lambda x, o: torch.mean((x - x.mean(-1, True)).square_(), -1, out=o),
    ),
    "softmax": SOFTMAX,
    "softmax_c16": SOFTMAX,
    "layernorm": own_formula(
        "rc c c", layer_norm, lambda x, g, b, o: torch.layer_norm(x, g.shape, g, b, EPS)
    ),
    "rmsnorm": own_formula("rc c", rms_norm, lambda x, g, o: torch.rms_norm(x, g.shape, g, EPS)),
    "logsumexp": own_formula("rc", logsumexp, lambda x, o: torch.logsumexp(x, -1, out=o)),
    "standardise": own_formula(
        "rc",
        standardise,
        lambda x, o: torch.sub(x, x.mean(0), out=o).mul_((o * o).mean(0).rsqrt_()),
        lambda x, o: F.batch_norm(x, None, None, training=True, eps=1e-30),
    ),
    "cosine": own_formula(
        "rc rc",
        cosine,
        lambda a, b, o: torch.div(
            torch.linalg.vecdot(a, b), a.norm(dim=-1) * b.norm(dim=-1), out=o
        ),
    ),
    "kmeans": own_formula(
        "rd cd",
        nearest,
        lambda x, c, o: torch.argmin((x[:, None] - c).square_().sum(-1), -1, out=o),
        lambda x, c, o: torch.cdist(x, c, compute_mode="donot_use_mm_for_euclid_dist").argmin(-1),
    ),
    "adam": own_formula("r r r r:positive", adam, fused_adam),
    "cumsum_last": along("rc", "cumsum", 1),
    "cumsum_axis0": along("rc", "cumsum", 0),
    "cummin": own_formula("rc", cummin_indices, lambda x, o: torch.cummin(x, -1).indices),
    "nonzero": own_formula(
        "rc", lambda x, o=None: np.argwhere(x > 0), lambda x, o: torch.nonzero(x > 0)
    ),
}


def operands(shapes: str, dims: Dims, real: str) -> list[Any]:
    random = np.random.default_rng(0)
    extents = {**dict(zip("rcd", dims, strict=True)), "1": 1}
    result = []
    for word in shapes.split():
        letters, _, kind = word.partition(":")
        low, high = {"": (-1, 1), "positive": (0.5, 1.5), "bytes": (0, 256)}[kind]
        values = random.uniform(low, high, [extents[letter] for letter in letters])
        result.append(values.astype("uint8" if kind == "bytes" else real))
    return result


def least_time(function: Function, arguments: list[Any]) -> float:
    def seconds(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            function(*arguments)
        return (time.perf_counter() - start) / calls

    calls = max(1, int(0.005 / seconds(1)))
    return min(seconds(calls) for _ in range(5))


def time_case(name: str, dims: Dims, real: str) -> Iterator[tuple[str, float]]:
    """Yields a library and its seconds for each entry, after checking it against float64."""
    if name not in WORKLOADS:
        return
    torch.set_num_threads(1)
    workload = WORKLOADS[name]
    inputs = operands(workload.shapes, dims, real)
    expected = np.asarray(workload.formula(*(x.astype("float64") for x in inputs)))
    entries = [("NumPy", f) for f in workload.numpy] + [("PyTorch", f) for f in workload.pytorch]
    for library, function in entries:
        output = np.empty(expected.shape, real if expected.dtype.kind == "f" else expected.dtype)
        arguments = [x.copy() for x in inputs] + [output]
        if library == "PyTorch":
            arguments = [torch.from_numpy(x) for x in arguments]
        error = np.abs(np.asarray(function(*arguments)) - expected)
        # Rounding may turn a near tie of indices.
        if np.mean(error <= 1e-3 * np.abs(expected).max()) < 0.999:
            raise ValueError(f"{library} gives wrong results for {name} {dims}")
        yield library, least_time(function, arguments)
