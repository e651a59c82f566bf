// The device's part of a Fourier transform: it brings the lines to a library that takes dense ones.
#pragma once

#include <tenfold/cuda/algorithm/lines.hpp>
#include <tenfold/signal/fourier.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {
namespace gpu {

/// Unscaled transforms of dense lines. A real input goes forward and a real output backward, with
/// half a spectrum on the other side. In that last case the input is overwritten.
template <class In, class Out> struct fourier_call {
    In* from;
    Out* to;
    index_t length, lines;
    bool is_inverse;
};

template <class T> TENFOLD_DEVICE T conjugated(const T& z, bool is) {
    if constexpr (is_complex<T>) return {z.real(), is ? -z.imag() : z.imag()};
    else return z;
}

template <class In, class Out> struct gather_lines {
    fourier_routine<In, Out> r;
    device_lines<In> from;
    on_device_t<In>* to;
    radix length;

    TENFOLD_DEVICE void operator()(index_t number) const {
        index_t line = number;
        const index_t k = length.take_digit(line);
        on_device_t<In> value = k < from.length ? from(line, k) : on_device_t<In>(0);
        if constexpr (!is_complex<Out>) // symmetry rules out these imaginary parts
            value = k == 0 || 2 * k == r.length ? value.real() : conjugated(value, !r.is_inverse);
        to[number] = value;
    }
};

template <class In, class Out> struct scatter_lines {
    fourier_routine<In, Out> r;
    const on_device_t<Out>* from;
    index_t computed; ///< of each line; the others mirror them
    device_lines<Out> to;
    radix length;

    TENFOLD_DEVICE void operator()(index_t line) const {
        const index_t k = length.take_digit(line);
        const bool is_mirrored = k >= computed;
        to(line, k) = conjugated(from[line * computed + (is_mirrored ? r.length - k : k)],
                                 !is_complex<In> && is_mirrored != r.is_inverse) *
                      r.scale;
    }
};

/// Whether a library can take the lines of one side where they lie.
template <class T>
bool are_dense(const line_layout& layout, const line_layout::side& side, const transform_operand& o,
               index_t length) {
    return side.length == length && side.step == 1 &&
           (layout.lines.size == 1 || layout.lines.stride_in(side.of) == length) &&
           address_of(o.first) % index_t{2 * sizeof(fourier_real_t<T>)} == 0;
}

} // namespace gpu

template <gpu::device_runtime Runtime, class In, class Out>
struct transform_library<gpu::backend<Runtime>, fourier_routine<In, Out>> {
    static void run(const fourier_routine<In, Out>& r, const transform_call& call,
                    const Runtime& runtime) {
        using namespace gpu;
        const line_layout layout(call);
        const index_t lines = layout.lines.size, taken = r.input_length(),
                      computed = is_complex<In> ? r.length : r.half_length();
        if (lines == 0) return;
        const bool gathers = !is_complex<Out> ||
                             !are_dense<In>(layout, layout.input, call.inputs[0], taken),
                   scatters = r.scale != 1 || (!is_complex<In> && r.is_inverse) ||
                              !are_dense<Out>(layout, layout.output, call.output, computed);
        const temporary<In, Runtime> input(runtime, gathers ? lines * taken : 0);
        const temporary<Out, Runtime> output(runtime, scatters ? lines * computed : 0);
        if (gathers)
            launch_for_each(runtime, lines * taken,
                            gather_lines<In, Out>{r,
                                                  {layout, layout.input, call.inputs[0]},
                                                  for_device(input.data()),
                                                  radix(taken)});
        fourier(runtime,
                fourier_call<In, Out>{gathers ? input.data() : call.inputs[0].as<In>(),
                                      scatters ? output.data() : call.output.as<Out>(), r.length,
                                      lines, is_complex<In> && (r.is_inverse || !is_complex<Out>)});
        if (scatters)
            launch_for_each(runtime, lines * layout.output.length,
                            scatter_lines<In, Out>{r,
                                                   for_device(output.data()),
                                                   computed,
                                                   {layout, layout.output, call.output},
                                                   radix(layout.output.length)});
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
