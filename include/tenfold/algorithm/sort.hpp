// sort, argsort and topk. All are stable, and take NaN for the largest value.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/algorithm/key_order.hpp>
#include <tenfold/ops/gather.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <vector>

/// @page eager Sorting, counting and scattering
/// These run at once, and give new tensors. Their operands may be any expressions. Indices are
/// int64.

namespace tenfold {

struct descending_t {};
struct smallest_t {};
/// Has `sort`, `sorted` and `argsort` begin with the largest.
inline constexpr descending_t descending{};
/// Has `topk` find the smallest.
inline constexpr smallest_t smallest{};

namespace detail::inline TENFOLD_ABI {

template <std::floating_point T>
inline constexpr auto bits_of_infinity = std::bit_cast<signed_of_size<sizeof(T)>>(simd::highest<T>);

/// A value whose `<` is a total order: a float becomes an integer, with -0 as 0 and NaN on top.
template <class P> TENFOLD_HD TENFOLD_FUSED auto sort_key(const P& value) {
    using T = simd::element_t<P>;
    if constexpr (simd::one_of<T, float, double>) {
        auto bits = simd::bits_as<signed_of_size<sizeof(T)>>(value);
        using key = decltype(bits);
        key largest(simd::highest<simd::element_t<key>>), size = bits & largest;
        return simd::select(size > key(bits_of_infinity<T>), largest,
                            simd::select(bits < key(0), simd::negate(size), size));
    } else if constexpr (float16<T>) {
        constexpr int infinity = 0x8000 - (1 << (T::format::digits - 1));
        const int size = value.bits() & 0x7fff;
        return static_cast<std::int16_t>(size > infinity        ? 0x7fff
                                         : size == value.bits() ? size
                                                                : -size);
    } else {
        return value;
    }
}

struct sort_key_fn : elementwise_op {
    static constexpr const char* name = "sort";
    template <class P> TENFOLD_HD TENFOLD_FUSED auto operator()(const P& x) const {
        return sort_key(x);
    }
};

/// The value that has a `sort_key`.
template <class T> struct from_key_fn : elementwise_op {
    static constexpr const char* name = "sort";
    template <class P> TENFOLD_HD TENFOLD_FUSED auto operator()(const P& key) const {
        if constexpr (std::floating_point<T>) {
            auto size = simd::bits_as<T>(simd::abs(key));
            return simd::select(key < P(0), -size, size);
        } else {
            return key;
        }
    }
};

template <class T>
concept has_integer_key = std::integral<decltype(sort_key(std::declval<T>()))> && sizeof(T) <= 8;
template <has_integer_key T>
using unsigned_key_t = std::conditional_t<sizeof(T) <= 4, std::uint32_t, std::uint64_t>;

/// A line to put in order, and where its first `count` go.
template <class T> struct line_to_order {
    const T* line;
    index_t length, step;
    bool largest_first;
    T* values;
    index_t* indices;
    index_t count, pitch;

    auto put() const {
        return [*this](index_t rank, index_t at) {
            values[rank * pitch] = line[at * step];
            indices[rank * pitch] = at;
        };
    }

    /// Calls f with a function from a position to its key. The smallest key goes first.
    template <class F>
    void with_keys(F f) const
        requires has_integer_key<T>
    {
        using key = unsigned_key_t<T>;
        const key flipped =
            (std::is_signed_v<computed_t<T>> ? ~(~key{0} >> 1) : 0) ^ (largest_first ? ~key{0} : 0);
        const auto key_of = [flipped](const T& x) {
            return static_cast<key>(static_cast<key>(+sort_key(x)) ^ flipped);
        };
        if (step == 1) f([key_of, first = line](index_t k) { return key_of(first[k]); });
        else f([key_of, *this](index_t k) { return key_of(line[k * step]); });
    }

    void order_by_comparing() const {
        std::vector<index_t> order(static_cast<std::size_t>(length));
        std::iota(order.begin(), order.end(), index_t{0});
        const auto precedes = [&](index_t i, index_t j) {
            const auto a = sort_key(line[i * step]), b = sort_key(line[j * step]);
            return a < b ? !largest_first : b < a ? largest_first : i < j;
        };
        std::nth_element(order.begin(), order.begin() + count, order.end(), precedes);
        std::sort(order.begin(), order.begin() + count, precedes);
        for (index_t rank = 0; rank < count; ++rank) put()(rank, order.data()[rank]);
    }
};

/// Shares the passes over one long line among a policy's threads.
template <host_policy Policy> struct in_pieces {
    static constexpr index_t most_pieces = 16;
    const Policy& policy;
    index_t elements, pieces;

    template <std::invocable<index_t> F> void operator()(F f) const {
        policy.for_each(pieces, elements, f);
    }
};

/// Orders lines that differ only in where they are. `for_lines(f)` calls f with each.
template <class T, class ForLines, class Split>
void order_alike(const line_to_order<T>& model, ForLines for_lines,
                 [[maybe_unused]] const Split& split) {
    if constexpr (has_integer_key<T>) {
        using key = unsigned_key_t<T>;
        if (model.count <= model.length / 16) {
            selector<key> best(model.length, model.count);
            return for_lines([&](const line_to_order<T>& x) {
                x.with_keys([&](auto key_of) { best.select(key_of, x.put()); });
            });
        }
        const key_sorter<key> sorter(model.length);
        for_lines([&](const line_to_order<T>& x) {
            x.with_keys([&](auto key_of) { sorter.sort(key_of, x.count, x.put(), split); });
        });
    } else {
        for_lines([](const line_to_order<T>& x) { x.order_by_comparing(); });
    }
}

/// Writes the first `count` of each line along an axis, and where they came from.
template <host_policy Policy, stored X, stored Values, stored Indices>
void order_lines(by_policy, const Policy& policy, const X& x, int axis, bool largest_first,
                 Values& values, Indices& indices) {
    const line_to_order<value_t<X>> first{data_of(x),
                                          extent_along(shape_of(x), axis),
                                          extent_along(strides_of(x), axis),
                                          largest_first,
                                          data_of(values),
                                          data_of(indices),
                                          extent_along(shape_of(values), axis),
                                          extent_along(strides_of(values), axis)};
    const auto lines = with_extent(shape_of(x), axis, 1);
    const auto lines_between = [&](index_t begin, index_t end) {
        return [&, begin, end](auto f) {
            for (index_t number = begin; number < end; ++number) {
                auto each = first;
                each.line += cpu::position_in(number, lines, strides_of(x));
                const index_t to = cpu::position_in(number, lines, strides_of(values));
                each.values += to;
                each.indices += to;
                f(each);
            }
        };
    };
    // An element is several times the work of a cheap op.
    const index_t count = product(lines), work = least(x.size(), INT32_MAX) * 8;
    if constexpr (!std::same_as<Policy, sequenced_policy>)
        if (const index_t pieces = least(first.length >> 16, in_pieces<Policy>::most_pieces);
            pieces > count)
            return order_alike(first, lines_between(0, count),
                               in_pieces<Policy>{policy, work, pieces});
    const index_t share = std::same_as<Policy, sequenced_policy> ? count : divide_up(count, 64);
    policy.for_each(divide_up(count, share), work, [&](index_t k) {
        order_alike(first, lines_between(k * share, least((k + 1) * share, count)), in_one_piece{});
    });
}

template <class Extents, execution_policy Policy, expression X>
auto ordered(const Policy& policy, const X& x, int axis, index_t count, bool largest_first) {
    using T = value_t<X>;
    static_assert(!is_complex<T>, "tenfold: complex numbers have no order; use abs(z) or real(z)");
    const Extents extents(with_extent(shape_of(x), axis, count));
    with_indices result{
        tensor_under_t<Policy, T, Extents>(uninitialized_t{}, extents, policy),
        tensor_under_t<Policy, index_t, Extents>(uninitialized_t{}, extents, policy)};
    if constexpr (!Extents::is_empty && !is_complex<T>)
        if (!result.values.empty())
            order_lines(by_policy{}, policy, in_memory<T>(policy, x), axis, largest_first,
                        result.values, result.indices);
    return result;
}

/// The optional arguments of a sort: an axis, and then the one flag that it takes.
template <class Flag, class... Options>
concept order_options = ((axis_like<Options> || std::same_as<Options, Flag>) && ...) &&
                        (0 + ... + int{axis_like<Options>}) <= 1 && count_of<Flag, Options...> <= 1;

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family sorting
/// It is stable, and NaN is the largest. Options: an axis, by default the last, and `descending`.
/// @like real axis

/// `{values, indices}`: x in order along an axis, and where each value was.
/// @like sorting
template <detail::local_policy Policy, expression X, class... Options>
    requires detail::order_options<descending_t, Options...>
auto sort(const Policy& policy, const X& x, const Options&... options) {
    const int along = detail::checked_axis<detail::rank_v<X>>(
        "sort", detail::option_or<detail::axes_option>(axis<-1>, options...));
    return detail::ordered<detail::extents_t<X>>(policy, x, along,
                                                 detail::extent_along(detail::shape_of(x), along),
                                                 detail::count_of<descending_t, Options...> > 0);
}

/// The indices of `sort`.
/// @like sorting
template <detail::local_policy Policy, expression X, class... Options>
    requires detail::order_options<descending_t, Options...>
auto argsort(const Policy& policy, const X& x, const Options&... options) {
    auto both = tenfold::sort(policy, x, options...);
    detail::transient(policy, std::move(both.values));
    return std::move(both.indices);
}

/// `{values, indices}` of the k largest, in order. A tie gives the first index, and NaN is the
/// largest. Options: an axis, by default the last, and `smallest`. Rank 0 gives rank 0.
/// @like real axis
/// @throws value_error if k is negative, or over the extent.
template <detail::local_policy Policy, expression X, detail::extent_like K, class... Options>
    requires detail::order_options<smallest_t, Options...>
auto topk(const Policy& policy, const X& x, K k, const Options&... options) {
    constexpr int rank = detail::rank_v<X>;
    auto given = detail::option_or<detail::axes_option>(axis<-1>, options...);
    constexpr auto statics = detail::statics_over<rank, decltype(given)>([](int at) {
        constexpr auto source = detail::extents_t<X>::statics;
        return detail::with_extent(source, at, source[at] == 0 ? 0 : detail::static_value<K>);
    });
    const int along = detail::checked_axis<rank>("topk", given);
    const index_t count = detail::to_index(k),
                  length = detail::extent_along(detail::shape_of(x), along);
    if (count < 0 || count > length)
        detail::fail<value_error>("topk: k = ", count, " is out of range for an axis of extent ",
                                  length);
    return detail::ordered<detail::extents_for<statics>>(
        policy, x, along, count, detail::count_of<smallest_t, Options...> == 0);
}

template <expression X, class... Options>
    requires detail::order_options<descending_t, Options...>
auto sort(const X& x, const Options&... options) {
    return tenfold::sort(detail::policy_for<X>, x, options...);
}
template <expression X, class... Options>
    requires detail::order_options<descending_t, Options...>
auto argsort(const X& x, const Options&... options) {
    return tenfold::argsort(detail::policy_for<X>, x, options...);
}
template <expression X, detail::extent_like K, class... Options>
    requires detail::order_options<smallest_t, Options...>
auto topk(const X& x, K k, const Options&... options) {
    return tenfold::topk(detail::policy_for<X>, x, k, options...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
