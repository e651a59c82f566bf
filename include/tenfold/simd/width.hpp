// A kernel's lane count, and how it moves values of each type between memory and lanes.
#pragma once

#include <tenfold/core/aggregates.hpp>
#include <tenfold/simd/float16_pack.hpp>

#include <cstring>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// What the element types of a kernel say about its lane count.
struct type_range {
    int narrowest = 0; ///< in bytes; 0 if there is nothing but bool, which takes any width
    int widest = 1;
    bool vectorizable = true;

    friend constexpr type_range operator|(type_range a, type_range b) {
        const int smaller = a.narrowest == 0 || b.narrowest == 0 ? a.narrowest + b.narrowest
                                                                 : least(a.narrowest, b.narrowest);
        return {smaller, most(a.widest, b.widest), a.vectorizable && b.vectorizable};
    }
};

template <class T, class... Ts>
concept one_of = (std::same_as<T, Ts> || ...);

template <class T>
concept lane_type =
    one_of<T, float, double, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
           std::uint32_t, long, unsigned long, long long, unsigned long long>;

/// Whether a pack of T has the layout of an array.
template <class T>
concept fills_registers = lane_type<T> || float16<T>;

template <class T> inline constexpr type_range range_of{sizeof(T), sizeof(T), fills_registers<T>};
template <> inline constexpr type_range range_of<bool>{};
template <class T>
inline constexpr type_range range_of<std::complex<T>>{sizeof(T), 2 * sizeof(T), lane_type<T>};

template <class... Ts> struct code_over {
    static constexpr type_range types = (range_of<Ts> | ...);
};

/// One lane: plain loops.
struct one_lane {
    static constexpr int lanes = 1;
    template <class T> using of = T;

    template <class T> static TENFOLD_FUSED const T& load(const T* from, int = 1) { return *from; }
    template <class T> static TENFOLD_FUSED void store(T* to, const T& value, int = 1) {
        *to = value;
    }
};

#ifdef TENFOLD_HAS_SIMD

inline const char* instruction_set() { return arch::name(); }

/// 0, 1, 2, ...
template <class T, int N> TENFOLD_FUSED pack<T, N> lane_numbers();

/// N lanes. Values of type bool are loaded as the masks of type Carrier.
template <int N, class Carrier> struct width {
    static constexpr int lanes = N;
    template <class T>
    using of =
        std::conditional_t<std::same_as<T, bool>, mask<Carrier, N>, typename pack_for<T, N>::type>;

    template <class T> static TENFOLD_FUSED of<T> load(const T* from) { return of<T>::load(from); }
    template <class P>
    static TENFOLD_FUSED void store(typename P::value_type* to, const P& value)
        requires(!std::same_as<typename P::value_type, bool>)
    {
        value.store(to);
    }

    static TENFOLD_FUSED mask<Carrier, N> load(const bool* from) {
        return resized<N>(cast_in_steps<Carrier>(load_bytes(
                   from, std::make_integer_sequence<int, most(N / 8, 1)>{}))) > Carrier{0};
    }
    template <class T> static TENFOLD_FUSED void store(bool* to, const mask<T, N>& value) {
        bytes raw = cast_in_steps<std::int8_t>(
            resized<bytes::lanes>(convert<signed_of_size<sizeof(T)>>(value)));
        if constexpr (N >= register_bytes) raw.store(reinterpret_cast<std::int8_t*>(to));
        else std::memcpy(to, raw.part, N);
    }

    /// Reads only the first `live` elements. The spare lanes repeat the first.
    template <class T> static TENFOLD_FUSED of<T> load(const T* from, int live) {
        if (live == N) [[likely]]
            return load(from);
#if XSIMD_WITH_AVX512BW
        if constexpr (lane_type<T>) {
            auto found = bits_as<signed_of_size<sizeof(T)>>(pack<T, N>(*from));
            TENFOLD_UNROLL
            for (int k = 0; k < found.registers; ++k)
                found.part[k] = _mm512_mask_loadu_epi8(found.part[k], live_bytes<T>(live, k),
                                                       register_at(from, k));
            return bits_as<T>(found);
        }
#elif XSIMD_WITH_AVX2
        if constexpr (sizeof(T) >= 4 && lane_type<T>) {
            using integer = signed_of_size<sizeof(T)>;
            auto wanted = lane_numbers<integer, N>() < static_cast<integer>(live);
            pack<integer, N> found;
            TENFOLD_UNROLL
            for (int k = 0; k < found.registers; ++k)
                found.part[k] = _mm256_maskload_epi32(static_cast<const int*>(register_at(from, k)),
                                                      wanted.part[k]);
            return select(wanted, bits_as<T>(found), pack<T, N>(*from));
        } else if constexpr (is_one_register<T>) {
            // Only whole words can be masked. The last few bytes come from the word that ends
            // there.
            if (const int size = live * int{sizeof(T)}; size >= 4) {
                std::uint32_t last = 0;
                std::memcpy(&last, reinterpret_cast<const std::byte*>(from) + size - 4, 4);
                auto whole = lane_numbers<std::int32_t, 8>() < size / 4;
                pack<std::uint32_t, 8> found;
                found.part[0] =
                    _mm256_maskload_epi32(reinterpret_cast<const int*>(from), whole.part[0]);
                found = select(whole, found, pack<std::uint32_t, 8>(std::rotl(last, 8 * size)));
                pack<T, N> values;
                values.part[0] = found.part[0].data;
                using integer = signed_of_size<sizeof(T)>;
                return select(lane_numbers<integer, N>() < static_cast<integer>(live), values,
                              pack<T, N>(*from));
            }
        }
#endif
        T padded[std::size_t{N}];
        pad(padded, from, live);
        return load(static_cast<const T*>(padded));
    }

    template <float16 T> static TENFOLD_FUSED of<T> load(const T* from, int live) {
        return of<T>(load(reinterpret_cast<const std::uint16_t*>(from), live));
    }

    /// Writes only the first `live` elements.
    template <class T, class P> static TENFOLD_FUSED void store(T* to, const P& value, int live) {
        if (live == N) [[likely]]
            return store(to, value);
#if XSIMD_WITH_AVX512BW // AVX2 has such a store too, which is slow on AMD's processors
        if constexpr (lane_type<T>) {
            auto bits = bits_as<signed_of_size<sizeof(T)>>(value);
            TENFOLD_UNROLL
            for (int k = 0; k < bits.registers; ++k)
                _mm512_mask_storeu_epi8(register_at(to, k), live_bytes<T>(live, k), bits.part[k]);
            return;
        }
#endif
        T all[std::size_t{N}];
        store(all, value);
        copy_few<N / 2>(to, all, live);
    }
    template <float16 T, class P> static TENFOLD_FUSED void store(T* to, const P& value, int live) {
        store(reinterpret_cast<std::uint16_t*>(to), value.bits(), live);
    }

  private:
    using bytes = pack<std::int8_t, most(N, register_bytes)>;

    template <class T>
    static constexpr bool is_one_register = lane_type<T> && sizeof(T) * N == register_bytes;

    /// A bit for each byte of register k that belongs to the first `live` of N elements.
    template <class T> static TENFOLD_FUSED std::uint64_t live_bytes(int live, int k) {
        const int count = live * int{sizeof(T)} - k * register_bytes;
        if (!is_one_register<T> && (count <= 0 || count >= 64))
            return count <= 0 ? 0 : ~std::uint64_t{0};
        return (std::uint64_t{1} << count) - 1;
    }

    /// By way of an integer, as it may lie past the end.
    static TENFOLD_FUSED void* register_at(const void* first, index_t k) {
        // NOLINTNEXTLINE(*-no-int-to-ptr)
        return reinterpret_cast<void*>(address_of(first) + k * register_bytes);
    }

    /// N bytes, and then anything. Copied into a wider register, they would go by way of memory.
    template <int... L>
    static TENFOLD_FUSED bytes load_bytes(const bool* from, std::integer_sequence<int, L...>) {
        if constexpr (N >= register_bytes) {
            return bytes::load(reinterpret_cast<const std::int8_t*>(from));
        } else {
            using word = signed_of_size<least(N, 8)>;
            word words[N / sizeof(word)];
            std::memcpy(words, from, N);
            bytes result;
            result.part[0] = xsimd::bitwise_cast<std::int8_t>(
                from_builtin<word>(register_vector<word>{words[L]...}));
            return result;
        }
    }

    /// The first M lanes, repeated if there are fewer.
    template <int M, class T, int Lanes>
    static TENFOLD_FUSED pack<T, M> resized(const pack<T, Lanes>& a) {
        pack<T, M> result;
        TENFOLD_UNROLL
        for (int k = 0; k < pack<T, M>::registers; ++k)
            result.part[k] = a.part[k % pack<T, Lanes>::registers];
        return result;
    }

    /// Copies between 1 and 2 * Piece elements as two overlapping pieces of a fixed size.
    template <int Piece, class T>
    static TENFOLD_FUSED void copy_few(T* to, const T* from, int count) {
        if (Piece == 1 || count >= Piece) {
            std::memcpy(to, from, Piece * sizeof(T));
            std::memcpy(to + count - Piece, from + count - Piece, Piece * sizeof(T));
        } else if constexpr (Piece > 1) {
            copy_few<Piece / 2>(to, from, count);
        }
    }

    template <class T> [[gnu::noinline]] static void pad(T* to, const T* from, int live) {
        for (int k = 0; k < N; ++k) to[k] = from[0];
        copy_few<N / 2>(to, from, live);
    }
};

template <class T, int N> TENFOLD_FUSED pack<T, N> lane_numbers() {
    static constexpr auto numbers = [] {
        array<T, N> list{};
        for (int k = 0; k < N; ++k) list[k] = static_cast<T>(k);
        return list;
    }();
    return width<N, T>::load(numbers.begin());
}

/// The widths of a kernel. The narrow one fills a register with the narrowest type and runs the
/// ends of rows; the wide one keeps at least four registers of the widest type in flight, and
/// the middle one half as many.
template <int Narrowest, int Widest> struct simd_widths {
    using narrow = width<register_bytes / Narrowest, signed_of_size<Narrowest>>;
    using wide = width<most(narrow::lanes, 4 * register_bytes / Widest), signed_of_size<Narrowest>>;
    using middle = width<most(narrow::lanes, wide::lanes / 2), signed_of_size<Narrowest>>;
};

#else

inline const char* instruction_set() { return "none"; }

#endif

struct plain_widths {
    using narrow = one_lane;
    using wide = one_lane;
    using middle = one_lane;
};

template <class Code> constexpr auto choose_widths() {
#ifdef TENFOLD_HAS_SIMD
    if constexpr (Code::types.vectorizable)
        return simd_widths<most(Code::types.narrowest, 1), Code::types.widest>{};
    else
#endif
        return plain_widths{};
}

/// The widths for code that has a type_range called `types`.
template <class Code> using widths = decltype(choose_widths<Code>());

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
