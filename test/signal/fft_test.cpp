// Fourier transforms, with whichever library the build has.
#include "host.hpp"

#include <future>

BOOST_AUTO_TEST_SUITE(fourier)

namespace {

using namespace std::complex_literals;
using transformed_types = std::tuple<float, double, std::complex<float>, std::complex<double>>;

const vec<exact> before_main = fft::fft(vec<double>{0, 1, 0}); // NOLINT(cert-err58-cpp)

} // namespace

BOOST_AUTO_TEST_CASE(the_answers_are_numpys) {
    const vec<double> x{1, 2, 0, -1, 3};
    const vec<exact> z{1. + 2i, -1i, 3. + 1i};
    const mat<double> m{{1, 2, 0}, {-1, 3, 5}};
    BOOST_TEST(
        has_parts(fft::rfft(x), {3}, {5, 0, 3.354101966, 0.363271264, -3.354101966, 1.538841769}));
    BOOST_TEST(
        has_parts(fft::fft(x, fft::length(3)), {3}, {3, 0, 0, -1.732050808, 0, 1.732050808}));
    BOOST_TEST(has_parts(
        fft::ifft(z, 0, fft::ortho), {3},
        {2.309401077, 1.154700538, 0.7113248654, -0.3452994616, -1.288675135, 2.654700538}));
    BOOST_TEST(has(fft::irfft(z), {4}, {1, 0, 1, -1}, 1e-9));
    BOOST_TEST(has(fft::irfft(z, fft::forward, fft::length(5)), {5},
                   {7, -3.127559438, 5.931785503, -0.2235815709, -4.580644494}, 1e-9));
    BOOST_TEST(has(fft::hfft(z), {4}, {4, -4, 4, 0}, 1e-9));
    BOOST_TEST(has_parts(fft::ihfft(x), {3},
                         {1, 0, 0.6708203932, -0.0726542528, -0.6708203932, -0.3077683537}));
    BOOST_TEST(has_parts(fft::rfftn(m), {2, 2}, {10, 0, -5, 0, -4, 0, 5, -3.464101615}));
    BOOST_TEST(has_parts(fft::rfftn(m, {1, 0}, fft::length({2, 3})), {2, 2},
                         {5, 0, -5, 0, 2, -1.732050808, 1, 3.464101615}));
    BOOST_TEST(has(fft::irfftn(m), {2, 4},
                   {1.875, -0.625, -0.625, -0.625, -0.625, 0.875, -0.125, 0.875}, 1e-9));
    BOOST_TEST(allclose(fft::ifft2(fft::fftn(m, fft::length({-1, 3}))), m));
    BOOST_TEST(has_parts(before_main, {3}, {1, 0, -0.5, -0.8660254038, -0.5, 0.8660254038}));
}

BOOST_AUTO_TEST_CASE(frequencies_are_numpys) {
    BOOST_TEST(has(fft::fftfreq(5, 0.1), {5}, {0, 2, 4, -4, -2}, 1e-15));
    BOOST_TEST(has(fft::rfftfreq<float>(6, 0.5), {4}, {0, 1. / 3, 2. / 3, 1}, 1e-7));
    BOOST_TEST(has(fft::fftshift(fft::fftfreq(4) * 4), {4}, {-2, -1, 0, 1}));
    const mat<int> m{{1, 2, 3}, {4, 5, 6}};
    BOOST_TEST(has(fft::fftshift(m), {2, 3}, {6, 4, 5, 3, 1, 2}));
    BOOST_TEST(has(fft::ifftshift(m, {-1}), {2, 3}, {2, 3, 1, 5, 6, 4}));
    BOOST_TEST(fft::fftfreq(0).empty());
    CHECK_THROWS(value_error, "the spacing is 0", fft::fftfreq(4, 0));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(any_axis_and_strides_agree_with_the_definition, T,
                              transformed_types) {
    check_transforms<T, on_host>(is_optimised ? 120 : 24);
}

BOOST_AUTO_TEST_CASE(every_short_length_agrees_with_it_alone_and_in_lanes) {
    for (index_t n = 1; n <= 80; ++n)
        for (const index_t lines : {1, 5}) {
            const auto x = noise<double>(1, lines, n);
            const auto naive = [&](const exact_line& v) {
                return naive_transform(v, n, n / 2 + 1, false);
            };
            BOOST_TEST(is_near(fft::rfft(x), with_lines(x, 2, n / 2 + 1, naive), 1e-13));
            BOOST_TEST(is_near(fft::irfft(fft::rfft(x), fft::length(n)), x, 1e-13));
        }
}

BOOST_AUTO_TEST_CASE(a_large_prime_length_finds_its_tone) {
    constexpr index_t n = 200003, tone = 1234; // n^2 steps would take minutes
    const vec<double> x =
        cos(ten::cast<double>(ten::arange(n) * tone % n) * (2 * std::numbers::pi / n));
    BOOST_TEST(max(abs(fft::rfft(x, fft::forward) - (ten::arange(n / 2 + 1) == tone) * 0.5)) <
               1e-12);
}

BOOST_AUTO_TEST_CASE(types_and_static_extents_follow_the_input) {
    using single = std::complex<float>;
    static_assert(typed<decltype(fft::rfft(ten::tensor<float, 2, 7>{})), single, 2, 4>);
    static_assert(
        typed<decltype(fft::irfft(ten::tensor<exact, 3, 4>{}, ten::axis<0>)), double, 4, 4>);
    static_assert(typed<decltype(fft::fft(ten::tensor<int, 0, 3>{}, 1)), single, 0, 3>);
    static_assert(
        typed<decltype(fft::fft(ten::tensor<ten::half, 2, 3>{}, fft::length(4))), single, 2, dyn>);
    BOOST_TEST(has(real(fft::fft(vec<bool>{true, true})), {2}, {2, 0}));
}

BOOST_AUTO_TEST_CASE(rank_0_and_empty_batches_work) {
    const ten::tensor<double> one = 3;
    BOOST_TEST((fft::fft(one).item() == exact(3) && fft::rfftn(one).item() == exact(3)));
    BOOST_TEST(fft::irfft(one, fft::length(1)).item() == 3);
    BOOST_TEST(has(fft::fftshift(one), {}, {3}));
    BOOST_TEST(has(real(fft::rfft(ten::zeros<float>(0, 8))), {0, 5}, {}));
    BOOST_TEST(has(sum(real(fft::rfft(ten::zeros<float>(0, 2))), 0), {2}, {0, 0}));
    BOOST_TEST(has_parts(fft::fft(vec<double>{} + 1, fft::length(2)), {2}, {0, 0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(bad_axes_and_lengths_are_errors) {
    const auto x = noise(3, 4);
    CHECK_THROWS(empty_error, "fft: axis 1 of shape (3, 0) is empty", fft::fft(x(_, slice(0))));
    CHECK_THROWS(value_error, "rfft: the length 0 along axis 1", fft::rfft(x, fft::length(0)));
    CHECK_THROWS(value_error, "irfft: the length 0", fft::irfft(x(_, slice(1))));
    CHECK_THROWS(value_error, "over the limit", fft::fft(x, fft::length(1 << 30)));
    CHECK_THROWS(axis_error, "axis 2 is out of range", fft::ifft(x, 2));
    CHECK_THROWS(axis_error, "repeat an axis", fft::fftn(x, {1, -1}));
    CHECK_THROWS(shape_error, "rank 0 cannot hold 4", fft::fft(sum(x), fft::length(4)));
}

BOOST_AUTO_TEST_CASE(a_nan_stays_in_its_line) {
    auto x = noise(40, 24);
    x(17, 3) = nan_f;
    BOOST_TEST(has(nonzero(any(isnan(abs(fft::rfft(x))), 1)), {1, 1}, {17}));
}

BOOST_AUTO_TEST_CASE(the_destination_may_be_the_operand) {
    for (const index_t lines : {1, 7, 900}) {
        const mat<exact> given = noise<double>(lines, 48);
        mat<exact> z = given;
        z = fft::fft(z);
        BOOST_TEST(array_equal(z, fft::fft(given)));
        z = given;
        z(slice(_, _, -1)) = fft::fft(z) + 1;
        BOOST_TEST(array_equal(flip(z, 0), fft::fft(given) + 1));
        z = given;
        z(_, slice(25)) = fft::rfft(real(z));
        BOOST_TEST(array_equal(z(_, slice(25)), fft::rfft(real(given))));
    }
}

BOOST_AUTO_TEST_CASE(a_spectrogram_stores_no_frames) {
    const auto audio = noise(200000), window = noise(400);
    const auto frames = sliding_window(audio, 400, 0, 160);
    const auto power = square(abs(fft::rfft(frames * window)));
    BOOST_TEST(explain(power).scratch_bytes < a_few_tiles / 2);
    BOOST_TEST(explain(sum(power, 0)).scratch_bytes < a_few_tiles / 2);
    BOOST_TEST(explain(real(fft::rfft(frames)) * imag(fft::rfft(frames))).stages == 2);
    const ten::tensor whole = square(abs(eval(fft::rfft(eval(frames * window)))));
    BOOST_TEST(array_equal(power, whole));
    BOOST_TEST(array_equal(power(slice(5, _, 7), slice(1, _)), whole(slice(5, _, 7), slice(1, _))));
}

BOOST_AUTO_TEST_CASE(bits_depend_on_neither_threads_nor_addresses) {
    const auto x = noise(601, 250);
    BOOST_TEST(has_bits_on_threads(fft::rfft(x)));
    BOOST_TEST(has_bits_on_threads(abs(fft::fftn(x * 2))));
    BOOST_TEST(has_bits_on_threads(fft::irfft(fft::rfft(x, 0) * 2, 0)));
    auto buffer = noise(1100);
    const ten::tensor aligned = fft::rfft(buffer(slice(1024)));
    buffer(slice(1, 1025)) = buffer(slice(1024));
    BOOST_TEST(array_equal(fft::rfft(buffer(slice(1, 1025))), aligned));
}

BOOST_AUTO_TEST_CASE(threads_may_plan_and_transform_at_once) {
    const auto round_trips = [] {
        bool are_right = true;
        for (index_t n = 2; n < 200; ++n) { // more than the cache keeps
            const auto x = noise<double>(n);
            are_right = are_right && allclose(fft::irfft(fft::rfft(x), fft::length(n)), x);
        }
        return are_right;
    };
    std::array<std::future<bool>, 3> others;
    for (auto& each : others) each = std::async(std::launch::async, round_trips);
    for (auto& each : others) BOOST_TEST(each.get());
}

BOOST_AUTO_TEST_SUITE_END()
