// The host's part of a Fourier transform: it brings the lines to a plan, and back.
#pragma once

#include <tenfold/cpu/kernels/table.hpp>
#include <tenfold/signal/host/fourier_plan.hpp>
#include <tenfold/signal/host/lines.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {
namespace cpu {

/// Lanes lines go side by side through Eigen's own transform. Other libraries take single ones.
template <class In, class Out, int Lanes> class fourier_lines {
    using real = fourier_real_t<In>;
    using number = std::conditional_t<has_fft_library && Lanes == 1, real, abreast<real, Lanes>>;
    template <class T> using held = std::conditional_t<is_complex<T>, std::complex<number>, number>;
    using plan = fourier_plan<number, held<In>, held<Out>>;

  public:
    fourier_lines(const fourier_routine<In, Out>& routine, const transform_call& call)
        : r_(routine), layout_(call), from_(call.inputs[0].as<const In>()),
          to_(call.output.as<Out>()), taken_(least(layout_.input.length, r_.input_length())) {}

    void run(share part) const {
        // Only lines that cross the memory's order gain by being copied together.
        const index_t group =
            Lanes > 1 || layout_.input.step != 1 || layout_.output.step != 1 ? r_.lines_at_once : 1;
        const bool is_inverse = is_complex<In> && (r_.is_inverse || !is_complex<Out>);
        const plan_cache::lease<plan> p({r_.length, is_inverse, group}, [&] {
            return std::make_shared<plan>(r_.length, is_inverse, group / Lanes);
        });
        for_each_line_group(layout_, group, part, [&](line_range lines) { run_group(*p, lines); });
    }

  private:
    const fourier_routine<In, Out>& r_;
    line_layout layout_;
    const In* from_;
    Out* to_;
    index_t taken_; ///< the elements of a line that count

    /// A single line where it lies, if the library can take it there. Else null.
    template <class T>
    held<T>* in_place(const line_layout::side& side, const T* elements, line_range lines) const {
        if (Lanes > 1 || lines.count > 1 || side.step != 1) return nullptr;
        const T* const first = elements + layout_.lines.offset_in(side.of, lines.first);
        return address_of(first) % simd::cache_line == 0
                   ? reinterpret_cast<held<T>*>(const_cast<T*>(first))
                   : nullptr;
    }

    void run_group(plan& p, line_range lines) const {
        const index_t pitch = Lanes > 1 ? Lanes : p.pitch;
        const held<In>* const given = is_complex<Out> && taken_ == r_.length
                                          ? in_place(layout_.input, from_, lines)
                                          : nullptr;
        held<Out>* const place = in_place(layout_.output, to_, lines);
        if (given == nullptr) {
            if (lines.count < Lanes) std::fill_n(p.input, taken_, held<In>(0));
            copy_lines(layout_, layout_.input, from_, lines, taken_, {p.input, pitch, Lanes > 1});
        }
        for (index_t k = 0; k < divide_up(lines.count, Lanes); ++k) {
            held<Out>* const output = place != nullptr ? place : p.output + k * pitch;
            p.run(output, given != nullptr ? given : prepared(p.input + k * pitch));
            finish(output);
        }
        if (place == nullptr)
            copy_lines(layout_, layout_.output, to_, lines, layout_.output.length,
                       {p.output, pitch, Lanes > 1});
    }

    /// A real output is always an inverse to the library. The imaginary parts that its symmetry
    /// rules out are ignored, as in NumPy.
    const held<In>* prepared(held<In>* line) const {
        if constexpr (is_complex<In> && Lanes > 1)
            for (index_t k = 0; k < taken_; ++k) simd::split_parts<real, Lanes>(line + k);
        std::fill(line + taken_, line + r_.input_length(), held<In>(0));
        if constexpr (!is_complex<Out>) {
            line[0] = line[0].real();
            if (r_.length % 2 == 0) line[r_.length / 2] = line[r_.length / 2].real();
            for (index_t k = 0; !r_.is_inverse && k < taken_; ++k) line[k] = conj(line[k]);
        }
        return line;
    }

    /// A real input always goes forward, and gives half its spectrum.
    void finish(held<Out>* line) const {
        const index_t length = layout_.output.length;
        if constexpr (!is_complex<In>) {
            for (index_t k = 0; r_.is_inverse && k < r_.half_length(); ++k) line[k] = conj(line[k]);
            for (index_t k = r_.half_length(); k < length; ++k) line[k] = conj(line[length - k]);
        }
        if (r_.scale != 1)
            scale(reinterpret_cast<real*>(line), length * Lanes * (is_complex<Out> ? 2 : 1));
        if constexpr (is_complex<Out> && Lanes > 1)
            for (index_t k = 0; k < length; ++k) simd::zip_parts<real, Lanes>(line + k);
    }

    void scale(real* values, index_t count) const {
        using width = typename simd::widths<simd::code_over<real>>::narrow;
        const typename width::template of<real> by(r_.scale);
        for (index_t k = 0; k < count; k += width::lanes) {
            const auto live = static_cast<int>(least(count - k, width::lanes));
            width::store(values + k, width::load(values + k, live) * by, live);
        }
    }
};

template <class In, class Out>
void run_fourier(const fourier_routine<In, Out>& routine, const transform_call& call, share part) {
    // In wide registers, short real lines beat FFTW (2 times).
    constexpr int lanes = lines_in_lanes<fourier_real_t<In>>, longest = 512;
    if constexpr (has_fft_library ? lanes >= 8 && !std::same_as<In, Out> : lanes > 1)
        if (routine.lines_at_once > 1 && (!has_fft_library || routine.length <= longest))
            return fourier_lines<In, Out, lanes>(routine, call).run(part);
    fourier_lines<In, Out, 1>(routine, call).run(part);
}

} // namespace cpu

template <class In, class Out> struct transform_library<cpu::backend, fourier_routine<In, Out>> {
    static constexpr auto run = cpu::run_fourier<In, Out>;
};

} // namespace tenfold::detail::inline TENFOLD_ABI
