// The host's part of a convolution by transforms, once those are done.
#pragma once

#include <tenfold/cpu/kernels/table.hpp>
#include <tenfold/signal/overlap_save.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

template <class T> struct transform_library<cpu::backend, stitch_routine<T>> {
    static void run(const stitch_routine<T>& r, const transform_call& call, cpu::share part) {
        const transform_operand &from = call.inputs[0], &to = call.output;
        const direct_sum<T> sum_at(r, call);
        const index_t frames = divide_up(to.extent[0], r.kept);
        index_t all = frames;
        for (int k = 1; k < call.rank; ++k) all *= to.extent[k];
        for (index_t number = all * part.begin / part.count; number < all * part.end / part.count;
             ++number) {
            dims<max_rank> at{number % frames * r.kept};
            const T* values = from.as<const T>() + number % frames * r.frame_length;
            T* results = to.as<T>() + at[0] * to.stride[0];
            for (index_t k = 1, rest = number / frames; k < call.rank; rest /= to.extent[k++]) {
                at[k] = rest % to.extent[k];
                values += at[k] * from.stride[k], results += at[k] * to.stride[k];
            }
            const index_t count = least(r.kept, to.extent[0] - at[0]);
            cpu::unpack(cpu::routines<cpu::movable_t<T>>, results, values,
                        {1, count, 0, to.stride[0], count});
            if (!has_spoilt(values, count)) continue;
            for (index_t k = 0; k < count; ++k, ++at[0])
                if (is_spoilt(values[k])) results[k * to.stride[0]] = sum_at(at);
        }
    }

  private:
    static bool has_spoilt(const T* values, index_t count) {
        using real = fourier_real_t<T>;
        using width = cpu::narrow_width_t<simd::code_over<real>>;
        const auto* const parts = reinterpret_cast<const real*>(values);
        count *= is_complex<T> ? 2 : 1;
        for (index_t k = 0; k < count; k += width::lanes)
            if (auto x = width::load(parts + k, static_cast<int>(least(count - k, width::lanes)));
                simd::any_lane(simd::is_nan(x - x))) // NOLINT(misc-redundant-expression)
                return true;
        return false;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
