// QR, eigh and the SVD of float and double: see kernels.hpp.

namespace tenfold::detail::inline TENFOLD_ABI {

#define TENFOLD_ORTHOGONAL(T)                                                                      \
    TENFOLD_INSTANTIATE eigen_matrix<T> factor_qr(eigen_matrix<T>, eigen_matrix<T>&);              \
    TENFOLD_INSTANTIATE matrix_fault diagonalise<false>(eigen_matrix<T>&, T*);                     \
    TENFOLD_INSTANTIATE matrix_fault diagonalise<true>(eigen_matrix<T>&, T*);                      \
    TENFOLD_INSTANTIATE singular_factors<T>::singular_factors(eigen_matrix<T>, singular_vectors);  \
    TENFOLD_INSTANTIATE eigen_matrix<T> singular_factors<T>::solve(eigen_matrix<T>,                \
                                                                   std::optional<double>) const;   \
    TENFOLD_INSTANTIATE eigen_matrix<T> singular_factors<T>::inverse(std::optional<double>) const
TENFOLD_ORTHOGONAL(float);
TENFOLD_ORTHOGONAL(double);
#undef TENFOLD_ORTHOGONAL

} // namespace tenfold::detail::inline TENFOLD_ABI

#undef TENFOLD_INSTANTIATE
