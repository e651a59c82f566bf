"""Traces a formula into Halide, and compiles it for one thread under several schedules."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import halide as hl

hl.load_plugin(str(next(Path(hl.__file__).parent.rglob("*autoschedule_adams2019.*"))))
TARGET = hl.get_jit_target_from_environment()
LANES = TARGET.natural_vector_size(hl.Float(32))


class Field:
    """A shape, and a function from a row-major position to an expression."""

    def __init__(self, shape: Sequence[int], at: Callable[[list[Any]], Any]) -> None:
        self.shape, self.at = tuple(shape), at

    def __getitem__(self, key: Any) -> "Field":
        keys = (key if isinstance(key, tuple) else (key,)) + (slice(None),) * len(self.shape)
        picks: list[Any] = [range(n)[k] for n, k in zip(self.shape, keys, strict=False)]

        def at(position: list[Any]) -> Any:
            rest = iter(position)
            return self.at(
                [p if isinstance(p, int) else p.start + p.step * next(rest) for p in picks]
            )

        return Field([len(p) for p in picks if isinstance(p, range)], at)


def stored(shape: Sequence[int], function: Any) -> Field:
    return Field(shape, lambda position: function[position[::-1]])


def lifted(f: Callable[..., Any]) -> Callable[..., Field]:
    def value(x: Field | float, position: list[Any]) -> Any:
        return x.at(position[-len(x.shape) :]) if isinstance(x, Field) else hl.f32(float(x))

    def call(*xs: Field | float) -> Field:
        shape = max((x.shape for x in xs if isinstance(x, Field)), key=len)
        return Field(shape, lambda position: f(*(value(x, position) for x in xs)))

    return call


for name in "add", "sub", "mul", "truediv", "lt", "gt", "ge":
    op = lifted(getattr(operator, name))
    setattr(Field, f"__{name}__", op)
    setattr(Field, f"__r{name}__", lambda a, b, op=op: op(b, a))


class Trace:
    """Stands in for NumPy, and lists the steps."""

    def __init__(self) -> None:
        self.where, self.minimum, self.maximum, self.abs = map(
            lifted, (hl.select, hl.min, hl.max, hl.abs)
        )
        self.to_bytes = lifted(lambda mask: hl.u8(hl.select(mask, 255, 0)))
        self.axes = [hl.Var(name) for name in "xyz"]
        self.steps: list[Any] = []

    def step(self, field: Field) -> Field:
        function, axes = hl.Func(), self.axes[: len(field.shape)]
        function[axes] = field.at(axes[::-1])
        self.steps.append(function)
        return stored(field.shape, function)

    def schedule(self, name: str) -> None:
        *steps, out = self.steps
        (x, y, z), strip, row = self.axes, hl.Var(), hl.Var()
        out.split(y, strip, row, 8 if name == "strips" else 48).vectorize(x, LANES)
        if out.dimensions() == 3:
            out.reorder(x, z, row, strip)
        for function in [] if name == "inline" else steps:
            function.vectorize(x, LANES)
            if name == "lines":
                function.store_at(out, strip).compute_at(out, row)
            elif name == "strips":
                function.compute_at(out, strip)
            else:
                function.compute_root()


def schedules(
    formula: Callable[..., Any], inputs: list[Any], output: Any
) -> Iterator[Callable[[], object]]:
    """A call for each: strips, line buffers, all inline or stored, and the autoscheduler's."""
    for name in "strips", "lines", "inline", "stored", "automatic":
        trace, sources = Trace(), [hl.ImageParam(hl.Float(32), a.ndim) for a in inputs]
        for source, a in zip(sources, inputs, strict=True):
            source.set(hl.Buffer(a))
            source.set_estimates([(0, n) for n in a.shape[::-1]])
        trace.step(formula(trace, *map(stored, (a.shape for a in inputs), sources)))
        pipeline = hl.Pipeline(trace.steps[-1])
        if name == "inline" and len(trace.steps) > 4:
            continue  # its code would explode
        if name == "automatic":
            trace.steps[-1].set_estimates([(0, n) for n in output.shape[::-1]])
            pipeline.apply_autoscheduler(
                TARGET, hl.AutoschedulerParams("Adams2019", {"parallelism": "1"})
            )
        else:
            trace.schedule(name)
        run = partial(pipeline.realize, hl.Buffer(output))
        try:
            pipeline.compile_jit(TARGET)
            run()
        except hl.HalideError:
            if name in ("lines", "automatic"):  # these may read before the image's first row
                continue
            raise
        yield run
