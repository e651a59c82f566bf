// wrap for Eigen's objects, as_eigen, and matmul. It needs Eigen 3.4 or 5.
#pragma once

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <tenfold/tenfold.hpp>

#include <tenfold/interop/eigen_products.hpp>
#include <tenfold/interop/eigen_views.hpp>

#pragma pop_macro("max")
#pragma pop_macro("min")
