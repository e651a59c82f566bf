#include "samples.hpp"

#include "references.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace opdb {
namespace {

enum class layout { contiguous, strided, reversed, transposed, broadcast };
constexpr std::array layout_names{"contiguous", "strided", "reversed", "transposed", "broadcast"};

constexpr real infinity = std::numeric_limits<real>::infinity(),
               not_a_number = std::numeric_limits<real>::quiet_NaN();

template <tenfold::detail::arithmetic T> std::vector<real> special_floats() {
    using limits = std::numeric_limits<T>;
    std::vector<real> all{not_a_number};
    for (const real size :
         std::initializer_list<real>{0, limits::denorm_min(), limits::min(), 0.5, 1, 1.5, 2, 2.5, 3,
                                     7, 88.5, 1e10, limits::max(), infinity})
        all.insert(all.end(), {size, -size});
    return all;
}

std::vector<real> special_values(type t) {
    if (t == type::float16) return special_floats<tenfold::half>();
    if (t == type::bfloat16) return special_floats<tenfold::bfloat16>();
    if (t == type::float32) return special_floats<float>();
    if (t == type::float64) return special_floats<double>();
    if (t == type::complex64) return {0, 1, -1, 2, 0.5};
    const real half = std::ldexp(1.L, bits_of(t) - 1), bits = bits_of(t);
    return {0, 1, -1, 2, -2, 3, 7, bits - 1, bits, half - 1, -half, 1 - half};
}

} // namespace

class situation {
  public:
    type element;
    form statics;
    shape extents;

    situation(type of, form with, shape all, layout in, bool special, unsigned seed)
        : element(of), statics(with), extents(std::move(all)), layout_(in), is_special_(special),
          engine_(seed) {}

    index_t below(index_t limit) {
        return static_cast<index_t>(engine_() % static_cast<std::uint64_t>(limit));
    }

    /// Quarters, so that ties are common and sums exact, with some NaN and infinity if special.
    number moderate() {
        if (is_integral(element))
            return static_cast<real>(element == type::boolean ? below(2) : below(19) - 9);
        const auto quarter = [&] { return static_cast<real>(below(33) - 16) / 4; };
        if (element == type::complex64) return {quarter() / 2, quarter() / 2 + 0.125L};
        constexpr std::array rare{not_a_number, infinity, -infinity, -infinity, -0.L};
        return is_special_ && below(12) == 0 ? rare[static_cast<std::size_t>(below(5))] : quarter();
    }

    /// The special values by `digit` of the position, so that all pairs of them meet.
    number any(index_t position, int digit) {
        if (is_special_) {
            const auto all = special_values(element);
            const index_t count = std::ssize(all), low = position % count, high = position / count;
            return all[static_cast<std::size_t>((digit == 0   ? low
                                                 : digit == 1 ? high
                                                              : low + high) %
                                                count)];
        }
        if (element == type::boolean || element == type::complex64 || below(3) == 0)
            return moderate();
        if (is_integral(element)) return static_cast<real>(engine_() >> below(64));
        const real fraction = std::ldexp(static_cast<real>(engine_() >> 11), -52) - 1;
        return std::ldexp(fraction, below(2) == 0 ? 0 : static_cast<int>(below(40) - 20));
    }

    /// The shape, with some extents of 1 in a situation that broadcasts.
    shape partial_extents() {
        shape result = extents;
        for (index_t& extent : result)
            if (layout_ == layout::broadcast && statics == form::dynamic && below(2) == 0)
                extent = 1;
        return result;
    }

    /// Lays an operand out in memory that ends where it does, so that a sanitizer sees any overrun.
    operand make(type of, const shape& all, const std::function<number(index_t)>& value) {
        operand result{{of, all, {}}, shape(all.size()), 0, {}};
        std::vector<std::size_t> order(all.size());
        std::iota(order.rbegin(), order.rend(), std::size_t{0});
        if (layout_ == layout::transposed) std::ranges::reverse(order);
        index_t step = layout_ == layout::strided ? 2 + below(2) : 1;
        for (const std::size_t axis : order) {
            if (layout_ == layout::broadcast && below(3) == 0) continue;
            result.strides[axis] = layout_ == layout::reversed ? -step : step;
            if (layout_ == layout::reversed && size_of(all) > 0)
                result.offset += step * (all[axis] - 1);
            step = step * std::max<index_t>(all[axis], 1) + (layout_ == layout::strided ? 1 : 0);
        }

        std::vector<number> memory;
        std::vector<std::size_t> positions;
        for_each_index(all, [&](const shape& at) {
            positions.push_back(static_cast<std::size_t>(
                std::inner_product(at.begin(), at.end(), result.strides.begin(), result.offset)));
            memory.resize(std::max(memory.size(), positions.back() + 1));
            memory[positions.back()] = converted(value(std::ssize(positions) - 1), of);
        });
        for (const std::size_t position : positions) result.items.push_back(memory[position]);
        result.memory = encode(of, memory);
        result.span = std::ssize(memory);
        return result;
    }

  private:
    layout layout_;
    bool is_special_;
    std::mt19937_64 engine_;
};

std::vector<sample> samples_of(generator make, type element) {
    std::vector<sample> all;
    const auto add = [&](form statics, const shape& extents, int axis, layout in, bool special) {
        situation now(element, statics, extents, in, special, static_cast<unsigned>(all.size()));
        all.push_back({text_of(extents) + (statics == form::dynamic ? ", " : ", static, ") +
                           layout_names[static_cast<std::size_t>(in)] +
                           (special ? ", special values" : "") + ", axis " + std::to_string(axis),
                       statics, axis});
        make(now, all.back());
    };

    for (int k = 0; k < 12; ++k) add(form::rank_0, {}, -(k % 2), layout::contiguous, k >= 8);
    for (int axis = 0; axis < 3; ++axis) {
        add(form::static_empty, {2, 0, 3}, axis, layout::contiguous, false);
        for (const shape& empty : {shape{0, 2, 3}, {2, 0, 3}, {2, 3, 0}, {0, 0, 0}, {1, 1, 0}})
            add(form::dynamic, empty, axis, axis == 1 ? layout::strided : layout::contiguous,
                false);
        add(form::dynamic, {1, 29, 29}, axis, layout::contiguous, true);
        add(form::dynamic, {17, 2, 3}, axis, layout::transposed, true);
    }
    // Around one register and around four, for every size of lane and of register.
    int turn = 0;
    for (const index_t length :
         {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129}) {
        add(form::dynamic, {1, 1, length}, -1, layout::contiguous, false);
        add(form::dynamic, {1, 3, length}, 1 + turn % 2, static_cast<layout>(turn % 5),
            turn % 7 == 6);
        ++turn;
    }
    for (int in = 0; in < 5; ++in)
        for (int axis = -3; axis < 0; ++axis)
            add(form::dynamic, in % 2 == 0 ? shape{3, 9, 5} : shape{9, 2, 19}, axis,
                static_cast<layout>(in), false);
    return all;
}

void any_values(situation& in, sample& out) {
    out.x = in.make(in.element, in.extents, [&](index_t k) { return in.any(k, 0); });
    out.y = in.make(in.element, in.partial_extents(), [&](index_t k) { return in.any(k, 1); });
    out.z = in.make(in.element, in.partial_extents(), [&](index_t k) { return in.any(k, 2); });
    out.mask = in.make(type::boolean, in.partial_extents(),
                       [&](index_t) { return static_cast<real>(in.below(2)); });
}

void divisors(situation& in, sample& out) {
    any_values(in, out);
    if (!is_integral(in.element)) return;
    out.y = in.make(in.element, in.partial_extents(), [&](index_t k) {
        const number value = converted(in.any(k, 1), in.element);
        return value == number{} ? 5 : value;
    });
}

void lines(situation& in, sample& out) {
    out.x = in.make(in.element, in.extents, [&](index_t) { return in.moderate(); });
    out.y = in.make(in.element, in.extents, [&](index_t) { return in.moderate(); });
    out.k = in.extents.empty() ? 1 : in.below(length_along(out.x, out.axis) + 1);
}

void finite_lines(situation& in, sample& out) {
    const auto finite = [&](index_t) {
        const number value = in.moderate();
        return std::isfinite(value.real()) ? value : 0;
    };
    out.x = in.make(in.element, in.extents, finite);
    out.y = out.z = in.make(in.element, in.extents, finite);
}

void indexed_lines(situation& in, sample& out) {
    lines(in, out);
    const index_t length = length_along(out.x, out.axis);
    shape extents = in.extents;
    if (in.statics == form::dynamic) {
        for (index_t& extent : extents) extent -= extent > 1 ? in.below(2) : 0;
        extents[axis_of(out.x, out.axis)] = length == 0 ? 0 : 1 + in.below(length + 3);
    }
    out.index =
        in.make(type::int64, extents, [&](index_t) { return static_cast<real>(in.below(length)); });
    for (index_t& extent : extents) extent += in.statics == form::dynamic ? in.below(2) : 0;
    out.y = in.make(in.element, extents, [&](index_t) { return in.moderate(); });
}

void listed_lines(situation& in, sample& out) {
    lines(in, out);
    const index_t length = length_along(out.x, out.axis);
    const index_t count = in.extents.empty() ? 1 : length == 0 ? 0 : in.below(length + 4);
    out.index =
        in.make(type::int64, {count}, [&](index_t) { return static_cast<real>(in.below(length)); });
}

} // namespace opdb
