// Scaling by powers of two, which is exact. Eigen squares and divides elements as they are, so a
// matrix is brought into range first, and its results are scaled back.
#pragma once

#include <tenfold/core/aggregates.hpp>
#include <tenfold/simd/scalar.hpp>

#include <Eigen/Core>

namespace tenfold::detail::inline TENFOLD_ABI {

template <class T> using magnitude_t = typename Eigen::NumTraits<T>::Real;
template <class T>
using eigen_matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;
template <class T> using eigen_vector = Eigen::Vector<T, Eigen::Dynamic>;
template <class T>
inline constexpr int exponents_of = std::numeric_limits<magnitude_t<T>>::max_exponent;

/// The real and imaginary parts of adjacent numbers.
template <class T> auto parts_from(T* first, index_t count) {
    using real = magnitude_t<T>;
    return Eigen::Map<Eigen::ArrayX<real>>(reinterpret_cast<real*>(first),
                                           is_complex<T> ? 2 * count : count);
}

/// The larger of a number's parts, which unlike its modulus cannot overflow.
template <class T> magnitude_t<T> size_of(const T& x) {
    return most(std::abs(std::real(x)), std::abs(static_cast<magnitude_t<T>>(std::imag(x))));
}

/// Whether a size has an exponent.
template <std::floating_point T> bool is_scalable(T size) {
    return size > 0 && size <= std::numeric_limits<T>::max();
}

/// It is 0 if there is none.
template <std::floating_point T> int exponent_of(T size) {
    return is_scalable(size) ? std::ilogb(size) : 0;
}

/// x * 2^exponent
template <class T> T shifted(const T& x, int exponent) {
    if constexpr (is_complex<T>)
        return {std::ldexp(x.real(), exponent), std::ldexp(x.imag(), exponent)};
    else return std::ldexp(x, exponent);
}

/// The same for adjacent numbers. The power itself may be out of range, and then takes several
/// steps.
template <class T> void shift(T* first, index_t count, int exponent) {
    constexpr int longest = exponents_of<T> - 2;
    for (int step = 0; exponent != 0; exponent -= step) {
        step = least(most(exponent, -longest), longest);
        parts_from(first, count) *= std::ldexp(magnitude_t<T>{1}, step);
    }
}

/// An exponent for the largest element, as high as leaves room for a sum of squares. That keeps the
/// squares of the small ones in range too.
template <class T> inline constexpr int exponent_for_squares = exponents_of<T> * 3 / 8;

/// Gives the largest of adjacent numbers an exponent, and returns the shift that undoes it.
template <class T> int normalise(T* first, index_t count, int exponent) {
    const auto largest = count == 0 ? 0 : parts_from(first, count).abs().maxCoeff();
    const int excess = is_scalable(largest) ? std::ilogb(largest) - exponent : 0;
    shift(first, count, -excess);
    return excess;
}

/// The same for each column.
template <class T> Eigen::VectorXi normalise_columns(eigen_matrix<T>& a, int exponent) {
    Eigen::VectorXi excess(a.cols());
    for (index_t c = 0; c < a.cols(); ++c)
        excess[c] = normalise(a.data() + c * a.rows(), a.rows(), exponent);
    return excess;
}

template <class T> void shift_columns(eigen_matrix<T>& a, const Eigen::VectorXi& exponents) {
    for (index_t c = 0; c < a.cols(); ++c) shift(a.data() + c * a.rows(), a.rows(), exponents[c]);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
