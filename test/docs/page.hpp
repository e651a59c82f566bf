// What the manual's snippets may assume.
#pragma once

#include <tenfold/npy.hpp>

#ifdef __CUDACC__
#include <tenfold/cuda.hpp>
#include <thrust/sort.h>
#elif defined(MPI_VERSION)
#include <tenfold/mpi.hpp>
#else
#include <tenfold/dlpack.hpp>
#include <tenfold/eigen.hpp>
#include <tenfold/signal.hpp>

#include <Eigen/LU>
#endif

#include <boost/test/unit_test.hpp>

#include <iostream>
#include <sstream>

namespace ten = tenfold;
using namespace ten::placeholders;

/// Collects what goes to std::cout.
class capture {
  public:
    capture() { boost::unit_test::unit_test_log.set_stream(std::cerr); }
    capture(const capture&) = delete;
    ~capture() { std::cout.rdbuf(before_); }

    std::string take() { return std::exchange(text_, {}).str(); }

  private:
    std::stringbuf text_;
    std::streambuf* before_ = std::cout.rdbuf(&text_);
};

/// Evaluates a cell of a table.
template <std::invocable F> void run_cell(F cell) {
    if constexpr (ten::expression<decltype(cell())>) ten::eval(cell());
    else cell();
}
#define RUN(...) run_cell([&] { return __VA_ARGS__; })
