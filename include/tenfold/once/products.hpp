// The matrix products of float and double: see kernels.hpp.

namespace tenfold::detail::inline TENFOLD_ABI {

#define TENFOLD_PRODUCTS(T)                                                                        \
    TENFOLD_INSTANTIATE void multiply_share(const host_product<T>&, cpu::share);                   \
    TENFOLD_INSTANTIATE matrix_ref<T> gather_section<T, T>(const void*, const matrix_section&,     \
                                                           bool, section_buffer<T>&);              \
    TENFOLD_INSTANTIATE void multiply_by_eigen(const matrix_ref<T>&, const matrix_ref<T>&, T*,     \
                                               index_t);                                           \
    TENFOLD_INSTANTIATE void square_by_eigen(const matrix_ref<T>&, T*, index_t)
TENFOLD_PRODUCTS(float);
TENFOLD_PRODUCTS(double);
#undef TENFOLD_PRODUCTS

#ifdef TENFOLD_HAS_SIMD
TENFOLD_INSTANTIATE void cpu::multiply_thin<float, float>(const cpu::thin_product<float>&);
TENFOLD_INSTANTIATE void cpu::multiply_thin<double, double>(const cpu::thin_product<double>&);
#endif

} // namespace tenfold::detail::inline TENFOLD_ABI

#undef TENFOLD_INSTANTIATE
