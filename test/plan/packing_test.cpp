// Short and rearranged rows, on both sides of each size at which packing changes its method. The
// operands fill their allocations, so the sanitizers see any access past an end.
#include "support/check.hpp"
#include "support/ways.hpp"

BOOST_AUTO_TEST_SUITE(packing)

namespace {

using elements = std::tuple<std::uint8_t, std::int16_t, float, double>;

template <class T> mat<T> numbered(index_t rows, index_t columns) {
    auto result = ten::empty<T>(rows, columns);
    for (index_t k = 0; T & value : result) value = static_cast<T>(k++ % 251);
    return result;
}

/// Whether element (i, j) is expected(i, j), also when it is stored between two guards.
template <class T>
bool is(const ten::dynamic_expression<T, 2>& x,
        const std::function<T(index_t, index_t)>& expected) {
    const index_t rows = x.extent(0), columns = x.extent(1);
    const mat<T> dense = x;
    mat<T> guarded = ten::full(T{99}, rows, columns + 2);
    guarded(_, slice(1, -1)) = x;
    for (index_t i = 0; i < rows; ++i)
        for (index_t j = 0; j < columns + 2; ++j)
            if (j == 0 || j > columns
                    ? guarded.data()[i * (columns + 2) + j] != 99
                    : guarded.data()[i * (columns + 2) + j] != expected(i, j - 1) ||
                          dense.data()[i * columns + j - 1] != expected(i, j - 1))
                return false;
    return true;
}

constexpr std::array shapes{std::pair{67, 1},  std::pair{131, 2}, std::pair{3001, 3},
                            std::pair{70, 4},  std::pair{65, 5},  std::pair{64, 8},
                            std::pair{66, 17}, std::pair{3, 64},  std::pair{4, 211}};

} // namespace

BOOST_AUTO_TEST_CASE_TEMPLATE(strided_rows, T, elements) {
    for (const auto& [rows, columns] : shapes) {
        const mat<T> all = numbered<T>(4 * rows, columns);
        for (const int step : {0, 1, -1, 2, -2, 3, 4, rows})
            for (const int pitch : {0, 1, -1, columns, -columns, columns + 1, 4 * columns}) {
                const index_t down = pitch * (rows - 1), along = step * (columns - 1),
                              span = std::abs(down) + std::abs(along);
                if (span >= all.size()) continue;
                BOOST_TEST_INFO_SCOPE(rows << " x " << columns << ", strides " << pitch << ", "
                                           << step);
                for (const index_t lowest : {index_t{0}, all.size() - 1 - span}) {
                    const T* const first = all.data() + lowest - std::min(down, index_t{0}) -
                                           std::min(along, index_t{0});
                    BOOST_TEST_REQUIRE(
                        is<T>(ten::wrap_strided(first, {rows, columns}, {pitch, step}),
                              [&](index_t i, index_t j) { return first[i * pitch + j * step]; }));
                }
            }
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(rolled_flattened_and_gathered_rows, T, elements) {
    for (const auto& shape : shapes) {
        const index_t rows = shape.first, columns = shape.second;
        BOOST_TEST_INFO_SCOPE(rows << " x " << columns);
        const mat<T> wide = numbered<T>(rows, columns + 1);
        const auto x = wide(_, slice(1, _));
        const auto at = [&](index_t i, index_t j) {
            return wide.data()[i * (columns + 1) + j + 1];
        };
        BOOST_TEST(
            is<T>(roll(x, -1, 1), [&](index_t i, index_t j) { return at(i, (j + 1) % columns); }));
        BOOST_TEST(is<T>(roll(roll(flip(x, 1), 1, 1), -2, 0), [&](index_t i, index_t j) {
            return at((i + 2) % rows, (columns - j) % columns);
        }));
        BOOST_TEST(is<T>(reshape(x, columns, rows), [&](index_t i, index_t j) {
            return at((i * rows + j) / columns, (i * rows + j) % columns);
        }));
        const vec<index_t> down = ten::arange<index_t>(rows) * 7 % rows,
                           along = ten::arange<index_t>(columns) * 2 % columns;
        BOOST_TEST(
            is<T>(take(x, down, 0), [&](index_t i, index_t j) { return at(i * 7 % rows, j); }));
        BOOST_TEST(
            is<T>(take(x, along, 1), [&](index_t i, index_t j) { return at(i, j * 2 % columns); }));
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(short_rows_that_lie_end_to_end_are_rolled, T, elements) {
    for (const index_t columns : {2, 3, 4, 7, 8, 16, 31, 33})
        for (const index_t rows : {9, 131, 1500}) {
            BOOST_TEST_INFO_SCOPE(rows << " x " << columns);
            const mat<T> x = numbered<T>(rows, columns);
            for (const index_t shift : {index_t{1}, columns - 1}) {
                const auto rolled = [&](index_t i, index_t j) {
                    return x.data()[i * columns + (j + shift) % columns];
                };
                BOOST_TEST(is<T>(roll(x, -shift, 1), rolled));
                BOOST_TEST(is<T>(where(true, roll(x, -shift, 1), x), rolled));
            }
        }
}

BOOST_AUTO_TEST_CASE(pairs_of_indices_are_scaled_by_strides_of_either_sign) {
    const mat<> x = numbered<float>(40, 30);
    const vec<index_t> i = ten::arange<index_t>(601) * 7 % 40, j = ten::arange<index_t>(601) % 30;
    BOOST_TEST(array_equal(x(i, j), take(flatten(x), i * 30 + j, 0)));
    BOOST_TEST(array_equal(flip(x, 0)(i, j), x(39 - i, j)));
    const auto wide = reshape(ten::arange<index_t>(index_t{40} << 33), 40, index_t{1} << 33);
    BOOST_TEST(array_equal(wide(i, j), (i << 33) + j));
}

BOOST_AUTO_TEST_CASE(each_index_of_many_is_checked) {
    const mat<> x = noise(300, 3);
    for (const index_t bad : {index_t{-1}, index_t{300}, INT64_MIN, INT64_MAX}) {
        vec<index_t> at = ten::arange<index_t>(300);
        at(277) = bad;
        CHECK_THROWS(index_error, "index " + std::to_string(bad), eval(take(x, at, 0)));
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(positions_are_packed_as_a_row_and_a_column, T, elements) {
    for (const auto& [rows, columns] :
         {std::pair{1500, 70}, std::pair{5, 2500}, std::pair{90, 9}}) {
        const mat<T> x = numbered<T>(rows, columns);
        BOOST_TEST(is<T>(tril(x, 2), [&](index_t i, index_t j) {
            return j <= i + 2 ? x.data()[i * x.extent(1) + j] : T{0};
        }));
    }
}

BOOST_AUTO_TEST_CASE(every_other_element_is_read_where_it_lies) {
    for (const int rows : {3, 700})
        for (const int columns : {31, 32, 33, 131, 515}) {
            BOOST_TEST_INFO_SCOPE(rows << " x " << columns);
            const mat<> x = noise(rows, 2 * columns - 1);
            const auto check = [&](const auto& halved) {
                mat<> y = ten::zeros<float>(rows, columns + 40);
                y(_, slice(columns)) = halved * 3;
                BOOST_TEST(array_equal(y(_, slice(columns)), eval(halved) * 3));
                BOOST_TEST(all(y(_, slice(columns, _)) == 0).item());
            };
            check(x(_, slice(_, _, 2)));
            // The planner cuts windows into blocks, of which the last is short.
            const vec<> line = noise(rows + 2 * columns - 2);
            check(sliding_window(line, 2 * columns - 1, 0)(_, slice(_, _, 2)));
        }
    const mat<> x = noise(40, 300);
    BOOST_TEST(explain(x(_, slice(_, _, 2)) * 3).scratch_bytes == 0);
}

BOOST_AUTO_TEST_CASE(thin_pieces_are_interleaved) {
    for (const index_t rows : {100, 9001}) {
        const mat<> x = numbered<float>(rows, 4);
        const vec<> a = x(_, 0), b = x(_, 1);
        BOOST_TEST(array_equal(stack(a, b, 1), x(_, slice(2))));
        BOOST_TEST(array_equal(stack(a, b, x(_, 2), 1) + 1, x(_, slice(3)) + 1));
        const std::vector<vec<>> columns{a, b, eval(x(_, 2)), eval(x(_, 3))};
        for (const index_t count : {3, 4}) {
            const mat<> joined = stack(std::span(columns.data(), columns.data() + count), 1);
            BOOST_TEST(array_equal(joined, x(_, slice(count))));
        }
        mat<> planes = transpose(x(_, slice(2)));
        ten::wrap(planes.data(), rows, 2) = stack(planes(0), planes(1), 1);
        BOOST_TEST(array_equal(reshape(planes, rows, 2), x(_, slice(2))));
        mat<> y = x;
        y = concat(y(_, slice(1, _)), y(_, slice(1)), 1);
        BOOST_TEST(array_equal(y, roll(x, -1, 1)));
    }
}

BOOST_AUTO_TEST_CASE(thin_pieces_of_a_small_join_are_interleaved_too) {
    for (const int rows : {63, 64, 333}) {
        const mat<> x = noise(rows, 3), other = noise(rows, 1) + 2;
        const mat<> joined = concat(x, other * 2, 1), stacked = stack(x(_, 2), other(_, 0), 1);
        BOOST_TEST(array_equal(joined(_, slice(3)), x));
        BOOST_TEST(array_equal(joined(_, slice(3, _)), other * 2));
        BOOST_TEST(array_equal(stacked(_, 0), x(_, 2)));
        BOOST_TEST(array_equal(stacked(_, 1), other(_, 0)));
    }
}

BOOST_AUTO_TEST_CASE(a_few_channels_are_reduced_where_they_lie) {
    for (index_t channels = 4; channels <= 17; ++channels) {
        BOOST_TEST_INFO_SCOPE(channels << " channels");
        const mat<> x = numbered<float>(70 * 5, channels);
        const auto totals = sum(ten::wrap(x.data(), 70, 5, channels), 1);
        const ten::explanation plan = explain(totals);
        BOOST_TEST(plan.text.find("packed") == std::string::npos, plan);
        BOOST_TEST(is<float>(totals, [&](index_t i, index_t j) {
            float total = 0;
            for (index_t k = 0; k < 5; ++k) total += x(5 * i + k, j);
            return total;
        }));
    }
}

BOOST_AUTO_TEST_CASE(operands_that_lie_along_different_reduced_axes_are_packed_as_rectangles) {
    for (const auto& [count, rows, columns] : {std::array<index_t, 3>{1, 700, 3},
                                               {1, 3, 700},
                                               {1, 70, 128},
                                               {2, 65, 301},
                                               {37, 12, 11},
                                               {1, 830, 650}}) {
        BOOST_TEST_INFO_SCOPE(count << " x " << rows << " x " << columns);
        const mat<> x = numbered<float>(count * rows, columns),
                    y = numbered<float>(count * columns, rows + 1);
        const auto a = ten::wrap(x.data(), count, rows, columns);
        const auto b =
            swapaxes(ten::wrap(y.data(), count, columns, rows + 1)(_, _, slice(rows)), 1, 2);
        const ten::dynamic_tensor<float, 3> dense = b;
        const auto total = sum(a - b, {1, 2});
        const ten::explanation plan = explain(always_planned, total);
        BOOST_TEST((!plan.vectorized || plan.text.find("merged rows") != std::string::npos), plan);
        BOOST_TEST(array_equal(total, sum(a - dense, {1, 2})));
        BOOST_TEST(allclose(var(b, {1, 2}), var(dense, {1, 2})));
        BOOST_TEST(array_equal(total / sum(a - a(0, 0), {1, 2}),
                               eval(total) / eval(sum(a - a(0, 0), {1, 2}))));
    }
}

BOOST_AUTO_TEST_CASE(a_pooling_takes_any_number_of_channels) {
    for (index_t channels = 1; channels <= 115; channels += 3) {
        BOOST_TEST_INFO_SCOPE(channels << " channels");
        const mat<> x = numbered<float>(2 * 19 * 2, channels);
        const auto pooled = sum(ten::wrap(x.data(), 2, 19, 2, channels), {0, 2});
        BOOST_TEST(is<float>(pooled, [&](index_t i, index_t j) -> float {
            return x(2 * i, j) + x(2 * i + 1, j) + x(38 + 2 * i, j) + x(39 + 2 * i, j);
        }));
    }
}

BOOST_AUTO_TEST_CASE(small_windows_are_packed_many_at_a_time) {
    for (const int side : {2, 3})
        for (const int columns : {5, 14, 33, 700, 2100}) {
            BOOST_TEST_INFO_SCOPE(side << " x " << side << " in rows of " << columns);
            const int rows = 20'011 / columns;
            const ten::dynamic_tensor<float, 4> x = round(noise(rows, side, columns, side) * 99);
            mat<> expected = ten::zeros<float>(rows, columns);
            for (int i = 0; i < side; ++i)
                for (int j = 0; j < side; ++j) expected += x(_, i, _, j);
            BOOST_TEST(array_equal(sum(x, {1, 3}), expected));
            BOOST_TEST(array_equal(sum(flip(x, 0), {1, 3}), flip(expected, 0)));
        }
}

BOOST_AUTO_TEST_CASE(positions_are_written_in_short_rows) {
    for (const int columns : {1, 3, 11}) {
        const int rows = 1501;
        const mat<> x = noise(rows, columns) + 2;
        mat<> lower = ten::zeros<float>(rows, columns),
              framed = ten::zeros<float>(rows + 4, columns + 4);
        for (int r = 0; r < rows; ++r)
            for (int c = 0; c < columns; ++c) {
                framed(r + 2, c + 2) = x(r, c);
                if (c <= r - 700) lower(r, c) = x(r, c);
            }
        BOOST_TEST(array_equal(tril(x, -700), lower));
        BOOST_TEST(array_equal(pad(x, 2), framed));
        const auto numbers = reshape(ten::arange(rows * columns), rows, columns);
        BOOST_TEST(array_equal(roll(numbers, 2, 1), roll(eval(numbers), 2, 1)));
    }
}

BOOST_AUTO_TEST_CASE(pieces_that_exceed_the_scratch_are_joined) {
    const mat<> x = numbered<float>(400, 600);
    const mat<> joined = concat(x(_, slice(250)), x(_, slice(250, _)), 1);
    BOOST_TEST(array_equal(joined, x));
}

BOOST_AUTO_TEST_CASE(many_small_pieces_are_joined_along_any_axis) {
    const ten::dynamic_tensor<float, 3> x = noise(30, 50, 7);
    for (const int axis : {0, 1, 2}) {
        std::vector<ten::dynamic_tensor<float, 3>> pieces;
        for (index_t begin = 0, length = 0; begin < x.extent(axis); begin += length) {
            length = std::min(1 + begin % 3, x.extent(axis) - begin);
            pieces.emplace_back(take(x, eval(ten::arange<index_t>(begin, begin + length)), axis));
        }
        BOOST_TEST(array_equal(eval(concat(pieces, axis)), x));
        BOOST_TEST(array_equal(concat(pieces, axis), x));
    }
    mat<> y = noise(40, 3);
    const mat<> flipped = flip(y, 0);
    std::vector<ten::dynamic_view<float, 1>> rows;
    for (index_t i = 39; i >= 0; --i) rows.push_back(y(i));
    y = stack(rows, 0);
    BOOST_TEST(array_equal(y, flipped));
}

BOOST_AUTO_TEST_SUITE_END()
