// Adjacent elements that a thread loads or stores in one access.
#pragma once

#include <tenfold/cuda/arguments.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <class T, int N>
struct alignas(arithmetic<T> ? least(sizeof(T) * N, widest_access) : alignof(T)) aligned_run {
    array<T, N> values;
};

/// A run as it was loaded. Narrow elements stay in their words until they are used, as taking them
/// apart would wait for the load before that of the next operand has begun.
template <class T, int N> class packed_run {
    static constexpr bool is_narrow = arithmetic<T> && sizeof(T) < 4;
    using words = std::conditional_t<is_narrow, aligned_run<unsigned, int{sizeof(T)} * N / 4>,
                                     aligned_run<T, N>>;

  public:
    packed_run() = default;
    TENFOLD_DEVICE explicit packed_run(const aligned_run<T, N>& run)
        : words_(simd::bits_as<words>(run)) {}
    static TENFOLD_DEVICE packed_run at(const T* first) {
#ifdef __CUDA_ARCH__
        return *reinterpret_cast<const packed_run*>(first);
#else
        return packed_run(*reinterpret_cast<const aligned_run<T, N>*>(first));
#endif
    }

    TENFOLD_DEVICE T operator[](int k) const {
        if constexpr (!is_narrow) {
            return words_.values[k];
        } else {
            constexpr int size = sizeof(T);
            return simd::bits_as<T>(static_cast<signed_of_size<size>>(words_.values[k * size / 4] >>
                                                                      8 * (k * size % 4)));
        }
    }

  private:
    words words_;
};

#ifdef __CUDA_ARCH__
/// nvcc splits the store of a struct into its members, and does not always join them again.
template <bool IsGlobal, int Words> TENFOLD_DEVICE void store_words(void* to, const unsigned* w) {
    if constexpr (Words > 4) {
        store_words<IsGlobal, 4>(to, w);
        store_words<IsGlobal, Words - 4>(static_cast<unsigned*>(to) + 4, w + 4);
    } else if constexpr (Words == 4 && IsGlobal) {
        asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(__cvta_generic_to_global(to)),
                     "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3])
                     : "memory");
    } else if constexpr (Words == 4) {
        asm volatile("st.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(w[0]), "r"(w[1]), "r"(w[2]),
                     "r"(w[3])
                     : "memory");
    } else if constexpr (Words == 2) {
        asm volatile("st.v2.b32 [%0], {%1, %2};" ::"l"(to), "r"(w[0]), "r"(w[1]) : "memory");
    } else {
        asm volatile("st.b32 [%0], %1;" ::"l"(to), "r"(w[0]) : "memory");
    }
}
#endif

template <bool IsGlobal, class T, int N>
TENFOLD_DEVICE void store_run(T* to, const aligned_run<T, N>& run) {
#ifdef __CUDA_ARCH__
    if constexpr (IsGlobal && std::same_as<T, float> && N == 4)
        asm volatile("st.global.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(__cvta_generic_to_global(to)),
                     "f"(run.values[0]), "f"(run.values[1]), "f"(run.values[2]), "f"(run.values[3])
                     : "memory");
    else if constexpr (constexpr int words = sizeof(run) / 4; N > 1 && arithmetic<T>)
        store_words<IsGlobal, words>(to, simd::bits_as<array<unsigned, words>>(run).begin());
    else
#endif
        *reinterpret_cast<aligned_run<T, N>*>(to) = run;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
