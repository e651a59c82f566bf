// Fails each allocation of an assignment in turn. This replaces the program's operator new.
#include "support/check.hpp"

#include <tenfold/dlpack.hpp>

#include <atomic>
#include <cstdlib>

namespace {

std::atomic<long> live_blocks = 0, until_failure = -1;

void* allocate(std::size_t bytes, std::size_t alignment) noexcept {
    if (until_failure-- == 0) return nullptr;
    ++live_blocks;
    return std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
}
void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

[[gnu::noinline]] void release(void* block) {
    if (block != nullptr) --live_blocks;
    std::free(block);
}

} // namespace

void* operator new(std::size_t bytes) { return or_throw(allocate(bytes, 16)); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
    return allocate(bytes, 16);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return or_throw(allocate(bytes, static_cast<std::size_t>(alignment)));
}
void* operator new(std::size_t bytes, std::align_val_t alignment, const std::nothrow_t&) noexcept {
    return allocate(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { release(block); }

BOOST_AUTO_TEST_SUITE(failed_allocations)

namespace {

/// A number whose every copy allocates.
struct boxed {
    std::vector<double> value;

    boxed(double x = 0) : value{x} {}
    friend boxed operator+(const boxed& a, const boxed& b) { return a.value[0] + b.value[0]; }
    friend boxed operator*(const boxed& a, const boxed& b) { return a.value[0] * b.value[0]; }
    friend bool operator==(const boxed&, const boxed&) = default;
};

/// Whether `change` leaks nothing wherever it fails, and leaves a tensor of the old shape: with
/// the old values too, if `keeps_values`.
template <class T, std::invocable<ten::tensor<T, dyn, dyn>&> F>
verdict survives(const ten::tensor<T, dyn, dyn>& before, F change, bool keeps_values = true) {
    mat<T> expected = before;
    change(expected);
    for (long failing = 0;; ++failing) {
        const long blocks = live_blocks;
        bool is_done = false, is_right = false;
        {
            mat<T> x = before;
            until_failure = failing;
            try {
                change(x);
                is_done = true;
            } catch (const std::bad_alloc&) {
                is_done = false;
            }
            until_failure = -1;
            const mat<T>& wanted = is_done ? expected : before;
            is_right = x.shape() == wanted.shape() &&
                       (std::ranges::equal(x, wanted) || !(is_done || keeps_values));
        }
        if (const long leaked = live_blocks - blocks; is_done || !is_right || leaked != 0) {
            verdict result = is_right && leaked == 0 && failing > 0;
            result.message() << "allocation " << failing << " leaks " << leaked << " blocks";
            return result;
        }
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(the_destination_keeps_its_value) {
    const mat<> x = noise(150, 200), wider = noise(2, 300);
    BOOST_TEST(survives(x, [&](mat<>& y) { y = wider; }));
    BOOST_TEST(survives(x, [](mat<>& y) { y = transpose(y) * 2; }));
    BOOST_TEST(survives(x, [](mat<>& y) { y = flip(y, 0) * 2; }));
    BOOST_TEST(survives(x, [](mat<>& y) { y = concat(std::vector{y, y}, 1); }));
    BOOST_TEST(survives(x, [](mat<>& y) { y = sort(y).values; }));
    BOOST_TEST(survives(x, [](mat<>& y) { y = nonzero(y > 0.9f); }));
    BOOST_TEST(
        survives(x, [](mat<>& y) { y = ten::from_dlpack<float, 2>(ten::to_dlpack(y * 2)); }));
    BOOST_TEST(survives(x, [](mat<>& y) {
        mat<> old;
        assign(ten::tie(y, old), flip(y, 0) * 2, y);
    }));
}

BOOST_AUTO_TEST_CASE(a_join_does_not_stop_between_pieces) {
    const mat<> x = noise(750, 750), expected = concat(x, transpose(x));
    mat<> y = zeros_like(expected);
    until_failure = 0;
    y = concat(x, transpose(x));
    BOOST_TEST(until_failure.exchange(-1) < 0);
    BOOST_TEST(array_equal(y, expected));
}

BOOST_AUTO_TEST_CASE(elements_that_allocate_stay_valid) {
    const mat<boxed> x = ten::full(boxed(2), 2, 3);
    BOOST_TEST(survives(x, [](mat<boxed>& y) { y = transpose(y); }));
    BOOST_TEST(survives(x, [](mat<boxed>& y) { y = flip(y, 0) * sum(y, 1, keepdims); }, false));
}

#ifdef _OPENMP
BOOST_AUTO_TEST_CASE(a_worker_may_fail) {
    const auto change = [](mat<>& y) { assign(ten::par.threads(2).grain(99), y, flip(y, 0) * 2); };
    BOOST_TEST(survives(mat<>(noise(150, 200)), change, false));
}
#endif

BOOST_AUTO_TEST_SUITE_END()
