// The values that one thread has in flight, and the calls on them. An array of one stands for a
// value that all lanes share, so what depends on such values alone is computed once.
#pragma once

#include <tenfold/cuda/kernels/complex.hpp>
#include <tenfold/cuda/runtime/faults.hpp>
#include <tenfold/ops/arithmetic.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// A variable, since nvcc warns wherever a kernel names the type.
template <class T> inline constexpr bool is_long_double = std::same_as<T, long double>;
template <class T> inline constexpr bool is_long_double<std::complex<T>> = is_long_double<T>;

template <class T> TENFOLD_HD constexpr void require_device_type() {

    static_assert(!is_long_double<T>,
                  "tenfold: a GPU has no long double; use double on the device");
}

/// nvcc lets an op reach host-only arithmetic, but refuses a call from device code proper.
template <class T> TENFOLD_DEVICE void require_device_value([[maybe_unused]] const T& value) {
    require_device_type<T>();
    if constexpr (custom_number<T> && !is_complex<T>) static_cast<void>(value * value + value);
}

/// Calls a user's function from device code proper, so that nvcc refuses a host-only one.
template <class F, class... Ts> TENFOLD_DEVICE auto call_on_device(const F& f, const Ts&... args) {
    if constexpr (requires { f.function; })
        return static_cast<decltype(f(args...))>(f.function(args...));
    else return f(args...);
}

template <class T, index_t N> TENFOLD_DEVICE const T& in_lane(const array<T, N>& values, int lane) {
    return values[N == 1 ? 0 : lane];
}

template <int Lanes, class T, index_t N>
TENFOLD_DEVICE array<T, Lanes> in_all_lanes(const array<T, N>& values) {
    array<T, Lanes> result;
    TENFOLD_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) result[lane] = in_lane(values, lane);
    return result;
}

template <int Count, class T, index_t N>
TENFOLD_DEVICE array<T, Count> some_lanes(const array<T, N>& values, int first) {
    array<T, Count> result;
    TENFOLD_UNROLL
    for (int lane = 0; lane < Count; ++lane) result[lane] = values[first + lane];
    return result;
}

/// Whether each value is +0, as many of a masked softmax are, or else over a magnitude.
template <std::floating_point T, index_t N>
TENFOLD_DEVICE bool are_zero_or_over(const array<T, N>& x, T limit) {
    using word = std::make_unsigned_t<signed_of_size<sizeof(T)>>;
    const auto order = [](T value) { // by magnitude, but with +0 last
        const auto bits = simd::bits_as<word>(value);
        return (bits << 1 | bits >> (8 * sizeof(T) - 1)) - 1;
    };
    word smallest = order(x[0]);
    TENFOLD_UNROLL
    for (int lane = 1; lane < N; ++lane) smallest = least(smallest, order(x[lane]));
    return smallest > order(limit);
}

/// As `simd::divide_with`: the divider's bits, in a third of its instructions and with one branch.
template <std::floating_point T, index_t N>
TENFOLD_DEVICE array<T, N> divided(array<T, N> x, T divisor, T reciprocal) {
    using std::fabs, std::fma, std::fmax, std::fmin;
    // Neither the remainder nor the quotient may overflow or underflow. Comparing runs at half the
    // rate of multiplying, so elements are compared in pairs. None is over 1 + squares.
    T squares = x[0] * x[0], smallest = fabs(x[0] * x[N - 1]);
    TENFOLD_UNROLL
    for (int lane = 1; lane < N; ++lane) {
        squares = fma(x[lane], x[lane], squares);
        if (2 * lane < N) smallest = fmin(smallest, fabs(x[lane] * x[N - 1 - lane]));
    }
    const T limit = fmax(T{0x1p-100}, fabs(divisor) * T{0x1p-124});
    if (reciprocal != 0 && squares < T{0x1p126} &&
        (smallest > fma(limit, squares, limit) || are_zero_or_over(x, limit))) {
        TENFOLD_UNROLL
        for (int lane = 0; lane < N; ++lane) {
            const T estimate = x[lane] * reciprocal;
            x[lane] = fma(fma(estimate, -divisor, x[lane]), reciprocal, estimate);
        }
    } else {
        TENFOLD_UNROLL
        for (int lane = 0; lane < N; ++lane) x[lane] /= divisor;
    }
    return x;
}

/// What a formula asks of its back end, apart from loading.
class calling_lanes {
  public:
    template <class T> static TENFOLD_DEVICE array<T, 1> splat(const T& value) {
        require_device_value(value);
        return {value};
    }

    template <class F, class... Ts, index_t... Ns>
    TENFOLD_DEVICE auto call(const F& f, const array<Ts, Ns>&... args) const {
        using type = decltype(f(args[0]...));
        constexpr index_t lanes = (0 | ... | (Ns - 1)) + 1;
        require_device_type<type>();
        array<type, lanes> result;
        [[maybe_unused]] bool is_faulty = false;
        TENFOLD_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            if constexpr (requires { f.is_undefined(args[0]...); }) {
                const bool is_undefined = f.is_undefined(in_lane(args, lane)...);
                is_faulty = is_faulty || is_undefined;
                result[lane] = is_undefined ? type{} : f(in_lane(args, lane)...);
            } else {
                result[lane] = call_on_device(f, in_lane(args, lane)...);
            }
        }
        if (is_faulty) publish(faults_->divided_by_zero, 1);
        return result;
    }

    template <simd::one_of<float, double> T, index_t N>
        requires(N > 1)
    TENFOLD_DEVICE auto call(const divide_fn&, const array<T, N>& x, const array<T, 1>& by) const {
        return divided(x, by[0], simd::reciprocal_for_division(by[0]));
    }
    template <simd::one_of<float, double> T, bool Whole, index_t N>
    TENFOLD_DEVICE auto call(const divide_by_fn<T, Whole>& by, const array<T, N>& x) const {
        return divided(x, by.divisor, by.reciprocal);
    }

  protected:
    fault_record* faults_;

    TENFOLD_DEVICE explicit calling_lanes(fault_record* faults) : faults_(faults) {}
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
