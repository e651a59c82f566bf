// The LU and Cholesky decompositions of float and double: see kernels.hpp.

namespace tenfold::detail::inline TENFOLD_ABI {

#define TENFOLD_SOLVERS(T)                                                                         \
    TENFOLD_INSTANTIATE matrix_fault solve_square(eigen_matrix<T>, eigen_matrix<T>&);              \
    TENFOLD_INSTANTIATE scaled_number<double> determinant_of(eigen_matrix<T>);                     \
    TENFOLD_INSTANTIATE matrix_fault factor_cholesky(eigen_matrix<T>&, bool)
TENFOLD_SOLVERS(float);
TENFOLD_SOLVERS(double);
#undef TENFOLD_SOLVERS

} // namespace tenfold::detail::inline TENFOLD_ABI

#undef TENFOLD_INSTANTIATE
