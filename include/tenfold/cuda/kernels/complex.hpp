// Complex numbers in a kernel, which can call nothing of std::complex. A kernel is compiled for a
// stage's type with `device_complex` in its place, and gets the same bytes.
#pragma once

#include <tenfold/ops/map.hpp>
#include <tenfold/plan/program.hpp>

#ifdef __CUDACC__
#include <cuda/std/complex>
#endif

namespace tenfold::detail {

inline namespace TENFOLD_ABI {
namespace gpu {

/// CUDA's own type does the work, but is aligned more strictly than std::complex.
template <class T> class device_complex {
#ifdef __CUDACC__
    using library = ::cuda::std::complex<T>;
#else
    using library = std::complex<T>;
#endif
    using self = device_complex;

  public:
    using value_type = T;

    TENFOLD_HD constexpr device_complex(T real = 0, T imag = 0) : real_(real), imag_(imag) {}
    template <class U>
    TENFOLD_HD constexpr explicit device_complex(const device_complex<U>& z)
        : real_(static_cast<T>(z.real())), imag_(static_cast<T>(z.imag())) {}

    TENFOLD_HD constexpr T real() const { return real_; }
    TENFOLD_HD constexpr T imag() const { return imag_; }

    friend TENFOLD_HD constexpr bool operator==(self a, self b) {
        return a.real_ == b.real_ && a.imag_ == b.imag_;
    }
    friend TENFOLD_HD self operator-(self z) { return {-z.real_, -z.imag_}; }
    friend TENFOLD_HD T abs(self z) { return std::hypot(z.real_, z.imag_); }
    friend TENFOLD_HD self pow(self a, self b) { return from(pow(a.get(), b.get())); }

#define TENFOLD_OPERATOR(op)                                                                       \
    friend TENFOLD_HD self operator op(self a, self b) { return from(a.get() op b.get()); }        \
    friend TENFOLD_HD self operator op(self a, T b) { return from(a.get() op b); }
    TENFOLD_OPERATOR(+)
    TENFOLD_OPERATOR(-)
    TENFOLD_OPERATOR(*)
    TENFOLD_OPERATOR(/)
#undef TENFOLD_OPERATOR

#define TENFOLD_FUNCTION(f)                                                                        \
    friend TENFOLD_HD self f(self z) { return from(f(z.get())); }
    // clang-format off
    TENFOLD_FUNCTION(exp) TENFOLD_FUNCTION(log) TENFOLD_FUNCTION(log10) TENFOLD_FUNCTION(sqrt)
    TENFOLD_FUNCTION(sin) TENFOLD_FUNCTION(asin) TENFOLD_FUNCTION(sinh) TENFOLD_FUNCTION(asinh)
    TENFOLD_FUNCTION(cos) TENFOLD_FUNCTION(acos) TENFOLD_FUNCTION(cosh) TENFOLD_FUNCTION(acosh)
    TENFOLD_FUNCTION(tan) TENFOLD_FUNCTION(atan) TENFOLD_FUNCTION(tanh) TENFOLD_FUNCTION(atanh)
#undef TENFOLD_FUNCTION

  private:
    T real_, imag_;
    // clang-format on

    TENFOLD_HD library get() const { return {real_, imag_}; }
    static TENFOLD_HD self from(const library& z) { return {z.real(), z.imag()}; }
};

template <class T> struct on_device : std::type_identity<T> {};
/// A type, with `device_complex` for each std::complex among its template arguments.
template <class T> using on_device_t = typename on_device<T>::type;

template <class T> struct on_device<std::complex<T>> : std::type_identity<device_complex<T>> {};
template <template <class...> class Outer, class... Ts>
struct on_device<Outer<Ts...>> : std::type_identity<Outer<on_device_t<Ts>...>> {};
template <class Formula, bool Rare>
struct on_device<map_stage<Formula, Rare>>
    : std::type_identity<map_stage<on_device_t<Formula>, Rare>> {};
template <class F, class Result, bool Batches>
struct on_device<user_fn<F, Result, Batches>>
    : std::type_identity<user_fn<F, on_device_t<Result>, Batches>> {};

template <class T> on_device_t<T>* for_device(T* elements) {
    return reinterpret_cast<on_device_t<T>*>(elements);
}
template <class T> const on_device_t<T>* for_device(const T* elements) {
    return reinterpret_cast<const on_device_t<T>*>(elements);
}

} // namespace gpu
} // namespace TENFOLD_ABI

template <class T> inline constexpr bool is_complex<gpu::device_complex<T>> = true;

} // namespace tenfold::detail
