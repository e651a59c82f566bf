// Transforms, convolutions and filters by their definitions.
#pragma once

#include "layouts.hpp"

#include <tenfold/signal/convolve.hpp>

#include <functional>

using exact = std::complex<double>;
using exact_cube = ten::dynamic_tensor<exact, 3>;
using exact_line = std::vector<exact>;

/// Replaces each line along an axis with one of some length.
exact_cube with_lines(const exact_cube& x, int axis, index_t length,
                      const std::function<exact_line(const exact_line&)>& f);
/// The first `count` values of the unscaled transform of x, which is cut or padded to n.
exact_line naive_transform(exact_line x, index_t n, index_t count, bool is_inverse);
/// The same for the first half of a spectrum, with real results.
exact_line naive_real_transform(exact_line half, index_t n, bool is_inverse);
/// The full convolution over all three axes. Terms outside either operand are left out.
exact_cube naive_convolution(const exact_cube& x, const exact_cube& h);
exact_line naive_filter(const std::vector<double>& b, const std::vector<double>& a,
                        const exact_line& x);

/// Finite values within `tolerance` times the largest, and the others in the same places.
verdict is_near(const exact_cube& got, const exact_cube& expected, double tolerance);

/// What a mode keeps of the full convolution of x and h.
exact_cube kept_of(const exact_cube& full, shape3 x, shape3 h, int axes, ten::signal::mode kept);
