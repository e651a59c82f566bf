// What the suites of signals on the host share.
#pragma once

#include <tenfold/signal.hpp>

#include "support/signals.hpp"

#include <cstring>

namespace fft = ten::fft;

struct on_host {
    static constexpr auto policy = ten::seq;
    template <ten::expression X> static auto put(const X& x) { return eval(x); }
    template <ten::expression X> static auto get(const X& x) { return eval(x); }
};

/// The values are real and imaginary parts in turn, to the 10 digits of NumPy's answers here.
template <ten::expression X>
verdict has_parts(const X& x, naive::shape shape, const std::vector<double>& values) {
    const auto z = eval(x);
    shape.push_back(2);
    return has(stack(real(z), imag(z), -1), shape, values, 1e-9);
}

template <ten::expression X> bool has_bits_on_threads([[maybe_unused]] const X& x) {
#ifdef _OPENMP
    const auto alone = eval(x), shared = eval(ten::par.threads(3), x);
    return explain(ten::par.threads(3), x).threads == 3 &&
           std::memcmp(alone.data(), shared.data(),
                       static_cast<std::size_t>(x.size()) * sizeof *alone.data()) == 0;
#else
    return true;
#endif
}
