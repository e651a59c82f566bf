// Shape ops that read an element more than once: repeat, diag, meshgrid and broadcast_arrays.
#pragma once

#include <tenfold/ops/gather.hpp>
#include <tenfold/ops/generators.hpp>
#include <tenfold/ops/pad.hpp>

#include <tuple>

/// @page shapes

namespace tenfold {

struct ij_t {};
/// Has `meshgrid` give its first operand the rows, where by default it has the columns.
inline constexpr ij_t ij{};

namespace detail::inline TENFOLD_ABI {

/// x as a vector if it has rank 0.
template <expression X> constexpr auto with_an_axis(X&& x) {
    if constexpr (rank_v<X> == 0) return tenfold::expand_dims(hold(std::forward<X>(x)), axis<0>);
    else return hold(std::forward<X>(x));
}

/// A square of zeros, with a vector's elements where their columns meet a diagonal.
template <node Row> constexpr auto diagonal_matrix(Row row, index_t offset) {
    constexpr index_t side = extents_t<Row>::statics[0];
    const dims<2> shape{row.size(), row.size()};
    check_shape("diag", shape);
    return tenfold::where(on_diagonal(extents<side, side>(shape), offset), std::move(row),
                          simd::convert<value_t<Row>>(0));
}

template <bool Swaps, int... Ks, expression... Xs>
constexpr auto grids(std::integer_sequence<int, Ks...>, Xs&&... xs) {
    constexpr int rank = sizeof...(Xs);
    static_assert(((rank_v<Xs> <= 1) && ...),
                  "tenfold: meshgrid takes vectors; flatten the others");
    constexpr auto order = swapped_order<rank>(0, Swaps && rank > 1 ? 1 : 0);
    using result = extents_for<permutation(dims<rank>{extents_t<Xs>::static_size...}, order).shape>;
    const auto shape = permutation(dims<rank>{xs.size()...}, order).shape;
    check_shape("meshgrid", shape);
    const auto along = [&]<class X>(X&& x, [[maybe_unused]] index_t axis) {
        index_map<rank, rank_v<X>> map{shape};
        if constexpr (rank_v<X> > 0) map.step[axis][0] = 1;
        return reindexed<result, false>(std::forward<X>(x), map);
    };
    return std::make_tuple(along(std::forward<Xs>(xs), order[Ks])...);
}

template <class Arg>
concept grid_argument = expression<Arg> || std::same_as<std::remove_cvref_t<Arg>, ij_t>;

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @page selecting

/// Each element `count` times in a row, along an axis. Without an axis, and at rank 0, the result
/// is a vector in row-major order.
/// @like axis
/// @throws value_error if a count is negative.
template <expression X, detail::extent_like Count, detail::axis_like Axis>
constexpr auto repeat(X&& x, const Count& count, Axis axis) {
    auto source = detail::with_an_axis(std::forward<X>(x));
    using extents = detail::extents_t<decltype(source)>;
    constexpr int rank = extents::rank;
    constexpr auto statics = detail::statics_over<rank, Axis>([](int at) {
        constexpr index_t times = detail::static_value<Count>;
        const index_t extent = extents::statics[at];
        return detail::with_extent(extents::statics, at,
                                   extent == 0 || times == 0       ? 0
                                   : extent == dyn || times == dyn ? dyn
                                                                   : extent * times);
    });
    const int along = detail::checked_axis<rank>("repeat", axis);
    const index_t times = detail::to_index(count);
    if (times < 0) detail::fail<value_error>("repeat: the count ", times, " is negative");
    auto shape = detail::shape_of(source);
    auto map = detail::keeping_axes<rank + 1>(shape, 0, detail::axis_bit(along + 1));
    map.shape[along + 1] = times;
    detail::check_shape("repeat", map.shape);
    shape[along] *= times;
    auto copies = detail::reindexed<detail::dynamic_extents<rank + 1>>(std::move(source), map);
    using result = detail::extents_for<statics>;
    return detail::reshape_node<decltype(copies), result>(std::move(copies), result(shape));
}

template <expression X, detail::extent_like Count>
constexpr auto repeat(X&& x, const Count& count) {
    return tenfold::repeat(tenfold::flatten(detail::hold(std::forward<X>(x))), count, axis<0>);
}

/// The diagonal of a matrix, or the matrix that has a vector as its diagonal. That lies `offset`
/// places above the main one.
template <expression X> constexpr auto diag(X&& x) {
    static_assert(detail::rank_v<X> <= 2, "tenfold: diag takes a vector or a matrix; see diagonal");
    if constexpr (detail::rank_v<X> >= 2) return tenfold::diagonal(std::forward<X>(x));
    else return detail::diagonal_matrix(detail::with_an_axis(std::forward<X>(x)), 0);
}

template <expression X, detail::extent_like Offset> constexpr auto diag(X&& x, Offset offset) {
    static_assert(detail::rank_v<X> <= 2, "tenfold: diag takes a vector or a matrix; see diagonal");
    const index_t up = detail::most(detail::to_index(offset), -INT64_MAX);
    if constexpr (detail::rank_v<X> >= 2) return tenfold::diagonal(std::forward<X>(x), up);
    else
        return detail::diagonal_matrix(tenfold::pad(detail::with_an_axis(std::forward<X>(x)),
                                                    {detail::most(up, 0), detail::most(-up, 0)}),
                                       up);
}

/// @page shapes

/// A `std::tuple` of each vector, repeated over the axes of the others. Without `ij`, the first
/// runs along the columns. The results are read-only.
/// @call meshgrid(expression... vectors, [ij])
template <detail::grid_argument... Args> constexpr auto meshgrid(Args&&... args) {
    constexpr int count = (int{expression<Args>} + ... + 0);
    static_assert(count > 0 && count + 1 >= sizeof...(Args),
                  "tenfold: meshgrid takes vectors, and then perhaps ij");
    auto all = std::forward_as_tuple(std::forward<Args>(args)...);
    return [&]<int... Ks>(std::integer_sequence<int, Ks...> numbers) {
        return detail::grids<(count == sizeof...(Args))>(
            numbers, std::forward<std::tuple_element_t<Ks, decltype(all)>>(std::get<Ks>(all))...);
    }(std::make_integer_sequence<int, count>{});
}

/// A `std::tuple` of the operands in the shape that they broadcast to. The results are read-only.
/// @like broadcast
template <expression... Xs> constexpr auto broadcast_arrays(Xs&&... xs) {
    detail::require_broadcastable<detail::extents_t<Xs>...>();
    using result = detail::broadcast_extents<detail::extents_t<Xs>...>;
    const auto shape =
        detail::broadcast_shapes<result::rank>("broadcast_arrays", detail::shape_of(xs)...);
    return std::make_tuple(detail::repeated_to(std::forward<Xs>(xs), result(shape))...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
