#pragma once

#include <tenfold/linalg.hpp>

/// The least-squares solution of `a x = 1`.
tenfold::dynamic_tensor<float, 1> fit(const tenfold::dynamic_tensor<float, 2>& a);
