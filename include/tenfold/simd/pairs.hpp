// Two numbers as one element, for a scan that takes two operands.
#pragma once

#include <tenfold/simd/complex.hpp>
#include <tenfold/simd/lanes.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

namespace abi_types {
template <class T> struct number_pair {
    T first, second;
};
} // namespace abi_types

namespace simd {

template <class T>
inline constexpr type_range range_of<number_pair<T>>{range_of<T>.narrowest, 2 * sizeof(T),
                                                     range_of<T>.vectorizable};

template <single T>
TENFOLD_HD TENFOLD_FUSED constexpr number_pair<T> paired(const T& first, const T& second) {
    return {first, second};
}

#ifdef TENFOLD_HAS_SIMD

template <class P> struct pair_pack {
    using value_type = number_pair<element_t<P>>;
    static constexpr bool is_simd = true;
    static constexpr int lanes = P::lanes;

    P first, second;

    pair_pack() = default;
    TENFOLD_FUSED pair_pack(const P& a, const P& b) : first(a), second(b) {}
    TENFOLD_FUSED pair_pack(value_type value) : first(value.first), second(value.second) {}

    // Two floats lie as a complex number does.
    static TENFOLD_FUSED pair_pack load(const value_type* from) {
        if constexpr (std::floating_point<T>) {
            auto z = complex_pack<T, lanes>::load(reinterpret_cast<const std::complex<T>*>(from));
            return {z.re, z.im};
        } else {
            array<T, lanes> a, b;
            for (int k = 0; k < lanes; ++k) a[k] = from[k].first, b[k] = from[k].second;
            return {P::load(a.begin()), P::load(b.begin())};
        }
    }
    TENFOLD_FUSED void store(value_type* to) const {
        if constexpr (std::floating_point<T>) {
            complex_pack<T, lanes>(first, second).store(reinterpret_cast<std::complex<T>*>(to));
        } else {
            array<T, lanes> a, b;
            first.store(a.begin()), second.store(b.begin());
            for (int k = 0; k < lanes; ++k) to[k] = {a[k], b[k]};
        }
    }

  private:
    using T = element_t<P>;
};

template <class T, int N>
struct pack_for<number_pair<T>, N> : std::type_identity<pair_pack<typename pack_for<T, N>::type>> {
};

template <class P>
    requires(!single<P>)
TENFOLD_FUSED pair_pack<P> paired(const P& first, const P& second) {
    return {first, second};
}

template <class P> TENFOLD_FUSED pair_pack<P> last_lane(const pair_pack<P>& a) {
    return {last_lane(a.first), last_lane(a.second)};
}
template <int Half, class P>
TENFOLD_FUSED pair_pack<P> ends_of_lower_halves(const pair_pack<P>& a) {
    return {ends_of_lower_halves<Half>(a.first), ends_of_lower_halves<Half>(a.second)};
}
template <int Half, class P>
TENFOLD_FUSED pair_pack<P> upper_halves(const pair_pack<P>& upper, const pair_pack<P>& lower) {
    return {upper_halves<Half>(upper.first, lower.first),
            upper_halves<Half>(upper.second, lower.second)};
}

#endif

/// a * b + c: rounded once in packs of floats that can, and otherwise twice.
TENFOLD_CALLS_EITHER_SIDE
template <class P>
TENFOLD_HD TENFOLD_FUSED constexpr P add_product(const P& a, const P& b, const P& c) {
    if constexpr (!single<P> && std::floating_point<element_t<P>>) return multiply_add(a, b, c);
    else return add(multiply(a, b), c);
}

} // namespace simd
} // namespace tenfold::detail::inline TENFOLD_ABI
