#pragma once

#include <tenfold/tenfold.hpp>

#include <string>

using matrix = tenfold::dynamic_tensor<float, 2>;

/// Each row becomes a mean of the values, weighted by how well its query matches their keys.
matrix attention(const matrix& queries, const matrix& keys, const matrix& values);

/// Of the code that this processor runs.
std::string instruction_set();
