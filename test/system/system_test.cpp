// What differs between operating systems and their C libraries.
#ifdef _WIN32
#include <windows.h> // its macros come first
#endif

#include <tenfold/dlpack.hpp>
#include <tenfold/linalg.hpp>
#include <tenfold/npy.hpp>
#include <tenfold/signal.hpp>

#undef min
#undef max
#undef near
#undef far
#undef small

#include "io/folder.hpp"
#include "support/check.hpp"

#include <thread>

extern "C" int signgam; // NOLINT(readability-redundant-declaration): not every <math.h> has it

BOOST_AUTO_TEST_SUITE(systems)

using reals = std::tuple<float, double, long double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(lgamma_writes_no_global, T, reals) {
    const vec<T> x{-0.5, 3};
    signgam = 7;
    BOOST_TEST(has(lgamma(x), {2}, {1.2655121, 0.6931472}, 1e-6));
    BOOST_TEST(signgam == 7);
}

BOOST_FIXTURE_TEST_CASE(a_file_may_have_any_name, folder) {
    const fs::path named = root / u8"\u00e9\u03b1\u6f22.npy";
    save_npy(named, vec<>{1});
    save_npy(named, vec<>{2, 3});
    BOOST_TEST((fs::directory_iterator(root)->path() == named));
    BOOST_TEST(has(ten::load_npy<float, 1>(named), {2}, {2, 3}));
    CHECK_THROWS(io_error, "\u03b1\u6f22", ten::load_npy<float, 2>(named));
}

BOOST_FIXTURE_TEST_CASE(line_ends_in_a_file_are_data, folder) {
    save_npy(path, vec<std::uint8_t>{13, 10, 26, 10});
    BOOST_TEST(has(ten::load_npy<std::uint8_t, 1>(path), {4}, {13, 10, 26, 10}));
}

// On musl, that stack has 128 KiB.
BOOST_AUTO_TEST_CASE(a_product_fits_the_stack_of_a_new_thread) {
    const mat<> a = ten::ones<float>(160, 160);
    mat<> product;
    std::thread([&] { product = matmul(a, a); }).join();
    BOOST_TEST(all(product == 160).item());
}

#ifdef _OPENMP
BOOST_AUTO_TEST_CASE(threads_give_the_same_bits) {
    const mat<> x = reshape(sin(ten::arange<float>(300'000)), 300, 1000);
    BOOST_TEST(array_equal(eval(ten::par.threads(3), softmax(x, 1)), eval(softmax(x, 1))));
}
#endif

BOOST_AUTO_TEST_SUITE_END()
