// N complex numbers, as a pack of their real parts and one of their imaginary parts.
#pragma once

#include <tenfold/simd/convert.hpp>

#ifdef TENFOLD_HAS_SIMD

namespace tenfold::detail::inline TENFOLD_ABI::simd {

template <std::floating_point T, int N> struct complex_pack {
    using value_type = std::complex<T>;
    static constexpr bool is_simd = true;
    static constexpr int lanes = N;

    pack<T, N> re, im;

    complex_pack() = default;
    TENFOLD_FUSED complex_pack(const pack<T, N>& real, const pack<T, N>& imag)
        : re(real), im(imag) {}
    TENFOLD_FUSED complex_pack(value_type value) : re(value.real()), im(value.imag()) {}

    TENFOLD_FUSED pack<T, N> real() const { return re; }
    TENFOLD_FUSED pack<T, N> imag() const { return im; }

    static TENFOLD_FUSED complex_pack load(const value_type* from) {
        auto both = pack<T, 2 * N>::load(reinterpret_cast<const T*>(from));
        return {every_other<0>(both, numbers<N>{}), every_other<1>(both, numbers<N>{})};
    }
    TENFOLD_FUSED void store(value_type* to) const {
        zipped(numbers<2 * N>{}).store(reinterpret_cast<T*>(to));
    }

    friend TENFOLD_FUSED mask<T, N> operator==(const complex_pack& a, const complex_pack& b) {
        return (a.re == b.re) & (a.im == b.im);
    }
    friend TENFOLD_FUSED mask<T, N> operator!=(const complex_pack& a, const complex_pack& b) {
        return (a.re != b.re) | (a.im != b.im);
    }

  private:
    template <int Lanes> using numbers = typename register_numbers<T, Lanes>::type;

    template <int Row, int... K>
    static TENFOLD_FUSED pack<T, N> every_other(const pack<T, 2 * N>& both,
                                                std::integer_sequence<int, K...>) {
        using result = pack<T, N>;
        TENFOLD_EACH(result, shuffle<half_lane<Row>>(both.part[2 * K], both.part[2 * K + 1]));
    }
    template <int... K>
    TENFOLD_FUSED pack<T, 2 * N> zipped(std::integer_sequence<int, K...>) const {
        using result = pack<T, 2 * N>;
        constexpr int width = register_lanes<T>;
        TENFOLD_EACH(result,
                     shuffle<zipped_lane<width, width, K % 2>>(re.part[K / 2], im.part[K / 2]));
    }
};

/// Reorders N complex numbers where they are, so that all the real parts come first.
template <class T, int N> TENFOLD_FUSED void split_parts(void* numbers) {
    auto z = complex_pack<T, N>::load(static_cast<const std::complex<T>*>(numbers));
    z.re.store(static_cast<T*>(numbers));
    z.im.store(static_cast<T*>(numbers) + N);
}
/// The reverse.
template <class T, int N> TENFOLD_FUSED void zip_parts(void* numbers) {
    const T* const parts = static_cast<const T*>(numbers);
    complex_pack<T, N>(pack<T, N>::load(parts), pack<T, N>::load(parts + N))
        .store(static_cast<std::complex<T>*>(numbers));
}

/// The type of N lanes of T, which is not bool.
template <class T, int N> struct pack_for : std::type_identity<pack<T, N>> {};
template <class T, int N>
struct pack_for<std::complex<T>, N> : std::type_identity<complex_pack<T, N>> {};

} // namespace tenfold::detail::inline TENFOLD_ABI::simd

#endif
