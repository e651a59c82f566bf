"""The pipelines of pipelines.cpp, for NumPy and for Halide. `xp.step` stands for `auto`."""

from collections.abc import Callable
from typing import Any

Formula = Callable[..., Any]

lo, mid, hi, every = slice(None, -2), slice(1, -1), slice(2, None), slice(None)
head, tail = slice(None, -1), slice(1, None)

# With the extents that each input has before the image's.
CASES: list[tuple[Formula, tuple[tuple[int, ...], ...]]] = []


def case(*leading: tuple[int, ...]) -> Callable[[Formula], None]:
    return lambda formula: CASES.append((formula, leading))


def laplacian(u: Any) -> Any:
    return u[lo, mid] + u[hi, mid] + u[mid, lo] + u[mid, hi] - 4 * u[mid, mid]


def box(xp: Any, x: Any) -> Any:
    rows = xp.step(x[every, lo] + x[every, mid] + x[every, hi])
    return rows[lo] + rows[mid] + rows[hi]


def gray(xp: Any, rgb: Any) -> Any:
    return xp.step(0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2])


@case(())
def blur(xp: Any, x: Any) -> Any:
    return box(xp, x) * (1 / 9)


@case((3,))
def harris_corners(xp: Any, rgb: Any) -> Any:
    g = gray(xp, rgb)
    dx = xp.step(g[lo, hi] - g[lo, lo] + 2 * (g[mid, hi] - g[mid, lo]) + g[hi, hi] - g[hi, lo])
    dy = xp.step(g[hi, lo] - g[lo, lo] + 2 * (g[hi, mid] - g[lo, mid]) + g[hi, hi] - g[lo, hi])
    xx, yy, xy = (xp.step(box(xp, xp.step(p))) for p in (dx * dx, dy * dy, dx * dy))
    return xx * yy - xy * xy - 0.04 * (xx + yy) * (xx + yy)


@case((3,))
def unsharp_mask(xp: Any, rgb: Any) -> Any:
    g = gray(xp, rgb)
    at = [slice(k, k - 4 or None) for k in range(5)]
    down = xp.step(0.0625 * (g[at[0]] + g[at[4]]) + 0.25 * (g[at[1]] + g[at[3]]) + 0.375 * g[at[2]])
    soft = xp.step(
        0.0625 * (down[every, at[0]] + down[every, at[4]])
        + 0.25 * (down[every, at[1]] + down[every, at[3]])
        + 0.375 * down[every, at[2]]
    )
    centre = g[at[2], at[2]]
    return rgb[every, at[2], at[2]] * xp.step((2 * centre - soft) / centre)


@case((), ())
def limited_diffusion(xp: Any, u: Any, weight: Any) -> Any:
    lap, core = xp.step(laplacian(u)), u[mid, mid]
    gx, gy = lap[tail, mid] - lap[head, mid], lap[mid, tail] - lap[mid, head]
    fx = xp.step(xp.where(gx * (core[tail, mid] - core[head, mid]) < 0, 0, gx))
    fy = xp.step(xp.where(gy * (core[mid, tail] - core[mid, head]) < 0, 0, gy))
    return core[mid, mid] + weight[2:-2, 2:-2] * (
        fx[tail] - fx[head] + fy[every, tail] - fy[every, head]
    )


@case(())
def heat_8_steps(xp: Any, u: Any) -> Any:
    for _ in range(8):
        u = xp.step(u[mid, mid] + 0.2 * laplacian(u))
    return u


@case(())
def opening(xp: Any, x: Any) -> Any:
    for pick in xp.minimum, xp.maximum:
        rows = xp.step(pick(pick(x[every, lo], x[every, mid]), x[every, hi]))
        x = xp.step(pick(pick(rows[lo], rows[mid]), rows[hi]))
    return x


@case(())
def pyramid(xp: Any, x: Any) -> Any:
    a, b, c = slice(0, -2, 2), slice(1, -1, 2), slice(2, None, 2)
    for _ in range(2):
        down = xp.step(x[a] + 2 * x[b] + x[c])
        x = xp.step((down[every, a] + 2 * down[every, b] + down[every, c]) * 0.0625)
    return x


@case(())
def edge_detector(xp: Any, x: Any) -> Any:
    rows = xp.step(x[every, lo] + 2 * x[every, mid] + x[every, hi])
    smooth = xp.step((rows[lo] + 2 * rows[mid] + rows[hi]) / 16)
    dx = xp.step(smooth[mid, hi] - smooth[mid, lo])
    dy = xp.step(smooth[hi, mid] - smooth[lo, mid])
    steepness = xp.step(dx * dx + dy * dy)
    rival = xp.where(
        xp.abs(dx[mid, mid]) > xp.abs(dy[mid, mid]),
        xp.maximum(steepness[mid, lo], steepness[mid, hi]),
        xp.maximum(steepness[lo, mid], steepness[hi, mid]),
    )
    return xp.to_bytes(steepness[mid, mid] >= xp.maximum(rival, 0.125**2))
