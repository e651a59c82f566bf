// Code with Eigen that must not compile, in the form of refused.cpp.
#include <tenfold/linalg.hpp>
#include <tenfold/signal.hpp>

namespace ten = tenfold;

void cases([[maybe_unused]] Eigen::MatrixXf& m, [[maybe_unused]] ten::tensor<float, 2, 2>& x) {
#if REFUSED == 1 // would dangle
    static_cast<void>(ten::wrap(Eigen::VectorXf(3)));
#elif REFUSED == 2  // no elements in memory
    static_cast<void>(ten::wrap(m + m));
#elif REFUSED == 3  // needs a named tensor or a view
    ten::as_eigen(eval(x));
#elif REFUSED == 4  // inv takes matrices
    static_cast<void>(ten::linalg::inv(x(0)));
#elif REFUSED == 5  // do not fit an operand's rank
    static_cast<void>(ten::einsum<"ijk,kl">(x, x));
#elif REFUSED == 6  // one list of subscripts for each operand
    static_cast<void>(ten::einsum<"ij,jk">(x));
#elif REFUSED == 7  // must occur before it
    static_cast<void>(ten::einsum<"ij->ik">(x));
#elif REFUSED == 8  // more axes than an operand has
    static_cast<void>(ten::tensordot(x, x, ten::fixed<3>));
#elif REFUSED == 9  // takes real numbers
    static_cast<void>(ten::fft::rfft(ten::fft::fft(x)));
#elif REFUSED == 10 // at least one element along its axis
    static_cast<void>(ten::fft::fft(ten::tensor<float, 2, 0>{}));
#elif REFUSED == 11 // one length for each of its axes
    static_cast<void>(ten::fft::fftn(x, {0, 1}, ten::fft::length(4)));
#elif REFUSED == 12 // more axes than the signal
    static_cast<void>(ten::signal::convolve(x(0), x));
#else
    static_cast<void>(ten::wrap(m.col(0)));
    ten::as_eigen(x);
#endif
}
