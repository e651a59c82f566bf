// Masks and index tensors in x(...), read and written. The values are NumPy's.
#include "support/check.hpp"

#include <sys/mman.h>
#include <unistd.h>

BOOST_AUTO_TEST_SUITE(selection)

namespace {

using cube = ten::dynamic_tensor<float, 3>;
using indices = vec<index_t>;

cube counted(index_t a, index_t b, index_t c) {
    return reshape(ten::arange<float>(a * b * c), a, b, c);
}

using statics = ten::tensor<float, 4, 5, 6>;
using two = ten::tensor<int, 2>;
static_assert(typed<decltype(statics{}(two{})), float, 2, 5, 6> &&
              typed<decltype(statics{}(_, two{}, two{})), float, 4, 2> &&
              typed<decltype(statics{}(two{}, _, two{})), float, 2, 5> &&
              typed<decltype(statics{}(0, _, two{})), float, 2, 5> &&
              typed<decltype(statics{}(ellipsis, ten::tensor<int, 0>{})), float, 4, 5, 0> &&
              typed<decltype(statics{}(ten::tensor<bool, 4, 5>{})), float, dyn, 6>);

constexpr ten::tensor<int, 3> small{1, 20, 300};
static_assert(sum(small(two{-1, 0})) == 301);

} // namespace

BOOST_AUTO_TEST_CASE(a_mask_fills_in_one_pass_and_counts_nothing) {
    mat<> x{{1, -2, 3}, {-4, 5, -6}};
    index_t calls = 0;
    x(map(counter{&calls}, x) < 0) = 0;
    BOOST_TEST(calls == x.size());
    BOOST_TEST(has(x, {2, 3}, {1, 0, 3, 0, 5, 0}));
    x(x > mean(x)) += 10;
    BOOST_TEST(has(x, {2, 3}, {1, 0, 13, 0, 15, 0}));
    x(vec<bool>{false, true}) = x(0) * 2;
    BOOST_TEST(has(x, {2, 3}, {1, 0, 13, 2, 0, 26}));
}

BOOST_AUTO_TEST_CASE(a_mask_packs_what_it_reads_and_writes) {
    mat<> z{{1, 2, 3}, {4, 5, 6}};
    const mat<bool> alive = z % 2 == 1;
    const ten::tensor picked = z(alive);
    BOOST_TEST(has(picked, {3}, {1, 3, 5}));
    BOOST_TEST(z(alive).size() == 3);
    BOOST_TEST(z(alive)(-1) == 5);
    z(alive) = square(z(alive)) + (z * 100)(alive);
    BOOST_TEST(has(z, {2, 3}, {101, 2, 309, 4, 525, 6}));
    z(alive) = z(!alive);
    BOOST_TEST(has(z, {2, 3}, {2, 2, 4, 4, 6, 6}));
    z(alive) = flip(z(alive));
    z(alive) *= vec<>{1, 10, 100};
    BOOST_TEST(has(z, {2, 3}, {6, 2, 40, 4, 200, 6}));
}

BOOST_AUTO_TEST_CASE(a_mask_takes_any_layout_and_any_axes) {
    cube x = counted(2, 3, 2);
    const auto turned = flip(transpose(x), 0);
    const mat<bool> corners{{true, false, true}, {false, false, true}};
    BOOST_TEST(has(turned(corners), {3, 2}, {1, 7, 5, 11, 4, 10}));
    BOOST_TEST(has((+turned)(corners), {3, 2}, {1, 7, 5, 11, 4, 10}));
    turned(corners) = -turned(corners);
    BOOST_TEST(has(x, {2, 3, 2}, {0, -1, 2, 3, -4, -5, 6, -7, 8, 9, -10, -11}));
    x(_, vec<bool>{false, true, false}, 0) = 0;
    BOOST_TEST(has(x(ellipsis, transpose(corners)), {2, 3}, {0, -4, -5, 6, -10, -11}));
    BOOST_TEST(has(x(_, 1), {2, 2}, {0, 3, 0, 9}));
}

BOOST_AUTO_TEST_CASE(masks_of_rank_0_and_of_nothing) {
    ten::tensor<float> s = 4;
    BOOST_TEST(has(s(s > 0), {1}, {4}));
    s(s < 0) = 1;
    s(s > 0) *= 2;
    BOOST_TEST(s.item() == 8);
    mat<> x = noise(3, 2), none = noise(0, 2);
    BOOST_TEST(has(x(x > 9), {0}, {}));
    BOOST_TEST(has(x(sum(x) > 9), {0, 3, 2}, {}));
    x(x > 9) = vec<>{};
    none(none > 0) = 1;
    BOOST_TEST(has(none(vec<bool>{}), {0, 2}, {}));
    BOOST_TEST(array_equal(x, noise(3, 2)));
}

BOOST_AUTO_TEST_CASE(index_tensors_follow_numpy) {
    const cube x = counted(2, 3, 4);
    const indices i{1, 0}, j{-1, 2};
    BOOST_TEST(has(x(0)(mat<int>{{2}, {-3}}), {2, 1, 4}, {8, 9, 10, 11, 0, 1, 2, 3}));
    BOOST_TEST(has(x(_, i, j), {2, 2}, {7, 2, 19, 14}));
    BOOST_TEST(has(x(i, _, j), {2, 3}, {15, 19, 23, 2, 6, 10}));
    BOOST_TEST(has(x(1, _, j), {2, 3}, {15, 19, 23, 14, 18, 22}));
    BOOST_TEST(has((x + 1)(i(_, newaxis), j, i), {2, 2}, {22, 21, 10, 9}));
    BOOST_TEST(has(x(newaxis, 1, slice(_, _, -2), ten::cast<std::uint8_t>(i)), {2, 1, 2},
                   {21, 13, 20, 12}));
    BOOST_TEST(has(take(x(0), mat<int>{{3, 0}}, 1), {3, 1, 2}, {3, 0, 7, 4, 11, 8}));
    const auto kept = x(0, 0)(indices{3, 1}); // it owns the temporary
    BOOST_TEST(has(kept, {2}, {3, 1}));
}

BOOST_AUTO_TEST_CASE(reading_through_them_fuses) {
    const mat<> w = noise(1000, 500);
    const mat<int> ids = ten::cast<int>(noise(40, 50) * 999);
    BOOST_TEST(explain(sum(w(ids) * 2, -1)).scratch_bytes <= a_few_tiles);
    const indices rows = ten::cast<index_t>(noise(700) * 999), columns = flip(rows) % 500;
    const vec<> picked = w(rows, columns);
    for (index_t k = 0; k < rows.size(); k += 33) BOOST_TEST(picked(k) == w(rows(k), columns(k)));
}

BOOST_AUTO_TEST_CASE(the_last_write_wins_and_add_at_accumulates) {
    mat<> x = ten::zeros<float>(3, 2);
    const indices rows{2, 0, -1};
    x(rows, indices{1, 0, 1}) = {1, 2, 3};
    BOOST_TEST(has(x, {3, 2}, {2, 0, 0, 0, 0, 3}));
    x(rows) += 1;
    BOOST_TEST(has(x, {3, 2}, {3, 1, 0, 0, 1, 4}));
    add_at(x, rows, vec<>{10, 100});
    BOOST_TEST(has(x, {3, 2}, {13, 101, 0, 0, 21, 204}));
    x(_, indices{1}) = mat<>{{7}, {8}, {9}};
    add_at(x(_, 0), mat<int>{{1, 1}}, 1);
    BOOST_TEST(has(x, {3, 2}, {13, 7, 2, 8, 21, 9}));
}

BOOST_AUTO_TEST_CASE(writing_through_them_is_alias_safe) {
    indices x{2, 0, 3, 1};
    x(x) = x;
    BOOST_TEST(has(x, {4}, {0, 1, 2, 3}));
    x(indices{1, 2, 3}) = x(slice(3));
    BOOST_TEST(has(x, {4}, {0, 0, 1, 2}));
    x(x > 0) = x(slice(1, 3));
    BOOST_TEST(has(x, {4}, {0, 0, 0, 1}));
    x(flip(x) == 1) = 5;
    BOOST_TEST(has(x, {4}, {5, 0, 0, 1}));
}

BOOST_AUTO_TEST_CASE(errors_come_before_any_write) {
    mat<> x = noise(3, 2);
    CHECK_THROWS(shape_error, "a mask of shape (2) does not match shape (3, 2)",
                 x(vec<bool>{true, true}) = 0);
    CHECK_THROWS(shape_error, "from axis 1", x(_, vec<bool>{true}));
    CHECK_THROWS(shape_error, "(2) does not broadcast to the selection's shape (6)",
                 x(x < 9) = vec<>{1, 2});
    CHECK_THROWS(shape_error, "slices under a mask", x(x(_, 0) < 9) = vec<>{1, 2, 3});
    CHECK_THROWS(shape_error, "(2) and (3) do not broadcast", x(indices{0, 1}, indices{0, 1, 1}));
    CHECK_THROWS(index_error, "index -4 is out of range for an axis of extent 3",
                 x(indices{0, -4}) = 1);
    CHECK_THROWS(index_error, "index 2 is out of range for an axis of extent 2",
                 add_at(x(0), indices{0, 2}, 1));
    CHECK_THROWS(index_error, "index 3", x(indices{3}, slice(0)) = 1);
    CHECK_THROWS(index_error, "index -1", eval(take(x, mat<int>{{-1}}, 0)));
    BOOST_TEST(array_equal(x, noise(3, 2)));
}

BOOST_AUTO_TEST_CASE(a_selection_is_assigned_to_one_of_its_own_type) {
    vec<> x{1, 2, 3}, y{4, 5, 6};
    const vec<int> i{0};
    const vec<bool> m{false, false, true};
    x(i) = y(i);
    x(m) = y(m);
    BOOST_TEST(has(x, {3}, {4, 2, 6}));
}

BOOST_AUTO_TEST_CASE(a_mask_touches_only_what_it_selects) {
    // Pages that cannot even be read lie between the selected ones.
    const index_t page = sysconf(_SC_PAGESIZE), length = page / index_t{sizeof(int)};
    const auto bytes = static_cast<std::size_t>(page);
    auto* const first = static_cast<int*>(
        mmap(nullptr, 3 * bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    BOOST_TEST_REQUIRE(mprotect(first + length, bytes, PROT_NONE) == 0);
    const auto x = ten::wrap(first, 3, length);
    const vec<bool> rows{true, false, true};
    const mat<bool> some = rows(_, newaxis) & (ten::arange(length) % 100 != 0);
    x(rows) = 2;
    x(rows) *= 3;
    x(some) = 7;
    transpose(x)(transpose(some)) += 1;
    BOOST_TEST(array_equal(x(rows), where(some(rows), 8, 6)));
    munmap(first, 3 * bytes);
}

BOOST_AUTO_TEST_CASE(an_error_in_a_mask_leaves_the_destination_untouched) {
    vec<int> x = ten::ones<int>(20'000), divisors = x;
    divisors(-1) = 0;
    CHECK_THROWS(value_error, "zero", x(1 % divisors == 0) = 5);
    CHECK_THROWS(index_error, "out of range", x(vec<bool>{true}(1 - divisors)) += 5);
    BOOST_TEST(all(x == 1).item());
}

BOOST_AUTO_TEST_SUITE_END()
