// Built with EIGEN_USE_BLAS. The linker sends the calls of sgemm through the counter here.
#include "support/check.hpp"

#include <tenfold/eigen.hpp>

namespace {
int calls = 0;
}

// NOLINTBEGIN(*-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" {
decltype(sgemm_) __real_sgemm_;

int __wrap_sgemm_(const char* a_turned, const char* b_turned, const int* m, const int* n,
                  const int* k, const float* alpha, const float* a, const int* a_pitch,
                  const float* b, const int* b_pitch, const float* beta, float* c,
                  const int* c_pitch) {
    __real_sgemm_(a_turned, b_turned, m, n, k, alpha, a, a_pitch, b, b_pitch, beta, c, c_pitch);
    return ++calls;
}
}
// NOLINTEND(*-reserved-identifier, readability-identifier-naming)

BOOST_AUTO_TEST_CASE(large_products_go_to_the_blas) {
    const mat<> a = round(noise(70, 30) * 4), b = round(noise(80, 30) * 4);
    const naive::array wanted = naive::einsum("ik,jk->ij", {to_naive(a), to_naive(b)});
    BOOST_TEST(compare(to_naive(ten::einsum<"ik,jk">(a, b)), wanted, 0));
    BOOST_TEST(compare(to_naive(matmul(a, transpose(b))), wanted, 0));
    BOOST_TEST(calls == 2);
}
