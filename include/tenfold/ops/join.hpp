// concat and stack, of some expressions or of a range of tensors.
#pragma once

#include <tenfold/expr/join.hpp>
#include <tenfold/expr/map.hpp>
#include <tenfold/ops/rearrange.hpp>

#include <forward_list>
#include <tuple>
#include <vector>

/// @page selecting

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// Adds a piece to the shape joined so far. Returns false if their other extents differ.
template <index_t Rank>
constexpr bool join_shapes(array<index_t, Rank>& total, const array<index_t, Rank>& piece,
                           int axis) {
    bool fits = true;
    for (int k = 0; k < Rank; ++k) {
        if (k == axis) total[k] = total[k] == dyn || piece[k] == dyn ? dyn : total[k] + piece[k];
        else if (total[k] == dyn) total[k] = piece[k];
        else fits = fits && (piece[k] == dyn || piece[k] == total[k]);
    }
    return fits;
}

template <index_t Rank>
constexpr void append_piece(const char* op, array<index_t, Rank>& total,
                            const array<index_t, Rank>& piece, int axis) {
    const auto before = total;
    if (piece[axis] > INT64_MAX - total[axis])
        fail<shape_error>(op, ": the result is too large: its size overflows 64 bits");
    if (!join_shapes(total, piece, axis))
        fail<shape_error>(op, ": shapes ", before, " and ", piece, " differ on an axis other than ",
                          axis);
}

template <index_t Rank>
constexpr void require_stackable(const array<index_t, Rank>& first,
                                 const array<index_t, Rank>& other) {
    if (first != other) fail<shape_error>("stack: shapes ", first, " and ", other, " differ");
}

template <class Axis, class First, class... Rest> constexpr bool may_be_joined() {
    for (int axis = 0; axis < First::rank; ++axis) {
        [[maybe_unused]] auto total = First::statics;
        if ((!is_static_axes<Axis> || axis == wrap_axis(axis_list(Axis{})[0], First::rank)) &&
            (join_shapes(total, Rest::statics, axis) && ...))
            return true;
    }
    return false;
}

template <axis_like Axis, node First, node... Rest>
constexpr auto make_join(const char* op, Axis axis, First&& first, Rest&&... rest) {
    constexpr int rank = rank_v<First>;
    static_assert(!valid_axes<Axis, rank> ||
                      may_be_joined<Axis, extents_t<First>, extents_t<Rest>...>(),
                  "tenfold: the static shapes of the pieces differ on an axis that is not joined");
    using result = extents_for<statics_over<rank, Axis>([]([[maybe_unused]] int at) {
        auto statics = extents_t<First>::statics;
        (join_shapes(statics, extents_t<Rest>::statics, at), ...);
        return statics;
    })>;
    const int along = checked_axis<rank>(op, axis);
    auto total = shape_of(first);
    (append_piece(op, total, shape_of(rest), along), ...);
    check_shape(op, total);
    return join_node<value_t<First>, result, First, Rest...>(
        op, result(total), along, std::forward<First>(first), std::forward<Rest>(rest)...);
}

/// A join stores its pieces, which would round them.
template <class T, class... Xs>
inline constexpr bool joins_as_floats =
    float16<T> && (is_unrounded<std::remove_cvref_t<Xs>> || ...);

template <bool Stacks, axis_like Axis, expression First, expression... Rest>
constexpr auto join(Axis axis, First&& first, Rest&&... rest) {
    using T = promoted_t<First, Rest...>;
    constexpr bool same_rank = ((rank_v<Rest> == rank_v<First>) && ...);
    static_assert(same_rank, "tenfold: concat and stack need pieces of one rank");
    static_assert(Stacks || !same_rank || rank_v<First> > 0,
                  "tenfold: rank 0 has no axis to concat along; use stack");
    if constexpr (!same_rank || (!Stacks && rank_v<First> == 0)) {
        return hold(std::forward<First>(first));
    } else if constexpr (joins_as_floats<T, First, Rest...>) {
        return result_for<T>(join<Stacks>(axis, hold_as<float>(std::forward<First>(first)),
                                          hold_as<float>(std::forward<Rest>(rest))...));
    } else if constexpr (Stacks) {
        static_assert((may_be_equal<extents_t<First>, extents_t<Rest>>() && ...),
                      "tenfold: the static shapes of the pieces of a stack differ");
        static_cast<void>(checked_axis<rank_v<First> + 1>("stack", axis));
        (require_stackable(shape_of(first), shape_of(rest)), ...);
        return make_join("stack", axis,
                         tenfold::expand_dims(hold_as<T>(std::forward<First>(first)), axis),
                         tenfold::expand_dims(hold_as<T>(std::forward<Rest>(rest)), axis)...);
    } else {
        return make_join("concat", axis, hold_as<T>(std::forward<First>(first)),
                         hold_as<T>(std::forward<Rest>(rest))...);
    }
}

template <class... Args> constexpr bool are_pieces_and_axis() {
    constexpr bool is_piece[] = {expression<Args>..., false};
    constexpr bool is_axis[] = {axis_like<std::remove_cvref_t<Args>>..., true};
    std::size_t pieces = 0;
    while (is_piece[pieces]) ++pieces;
    return pieces > 0 && pieces + 1 >= sizeof...(Args) && is_axis[pieces];
}

/// Expressions, and then an axis unless it is 0. nvcc would take a lambda here as false.
template <class... Args>
concept pieces_and_axis = are_pieces_and_axis<Args...>();

template <bool Stacks, class... Args> constexpr auto join_arguments(Args&&... args) {
    constexpr std::size_t pieces = (std::size_t{expression<Args>} + ...);
    auto all = std::forward_as_tuple(std::forward<Args>(args)..., axis<0>);
    return [&]<std::size_t... Is>(std::index_sequence<Is...>) {
        using types = decltype(all);
        return join<Stacks>(std::get<pieces>(all),
                            std::forward<std::tuple_element_t<Is, types>>(std::get<Is>(all))...);
    }(std::make_index_sequence<pieces>{});
}

template <class Range> using item_t = decltype(*std::begin(std::declval<Range&>()));

template <class Range>
concept tensor_range = !expression<Range> && stored<item_t<Range>>;

template <bool Stacks, tensor_range Range, axis_like Axis>
auto join_range(Range&& range, Axis axis) {
    using item = std::remove_cvref_t<item_t<Range>>;
    constexpr const char* op = Stacks ? "stack" : "concat";
    constexpr int rank = rank_v<item> + (Stacks ? 1 : 0);
    static_assert(rank > 0, "tenfold: rank 0 has no axis to concat along; use stack");
    using result = extents_for<statics_over<rank, Axis>([](int at) {
        auto statics =
            keeping_axes<rank>(extents_t<item>::statics, 0, Stacks ? axis_bit(at) : 0).shape;
        if (statics[at] != 0) statics[at] = dyn;
        return statics;
    })>;

    // The result refers only to tensors that have a name: it takes over those of a temporary.
    constexpr bool owns = item::keeps_elements && !(std::is_lvalue_reference_v<item_t<Range>> &&
                                                    std::ranges::borrowed_range<Range>);
    struct holdings {
        std::vector<item> items; ///< if it owns them
        std::vector<listed_piece> pieces;
        std::forward_list<dims<max_rank>> strides;
    };
    const auto held = std::make_shared<holdings>();
    if constexpr (std::ranges::sized_range<Range>) held->pieces.reserve(std::ranges::size(range));

    const int along = checked_axis<rank>(op, axis);
    dims<rank> total{};
    dims<rank_v<item>> last_shape{};
    index_t end = 0, length = 0; // along the axis: of all pieces so far, and of the last
    bool is_first = true;
    const auto map_of = [&](const auto& x) {
        return keeping_axes<rank>(shape_of(x), 0, Stacks ? axis_bit(along) : 0);
    };
    const auto add = [&](const auto& x) TENFOLD_ALWAYS_INLINE {
        // Most pieces have the shape of the one before, which has been checked.
        if (is_first || shape_of(x) != last_shape || length > INT64_MAX - end) [[unlikely]] {
            if (Stacks && !is_first) require_stackable(last_shape, shape_of(x));
            const auto shape = map_of(x).shape;
            total[along] = end;
            if (std::exchange(is_first, false)) total = shape;
            else append_piece(op, total, shape, along);
            last_shape = shape_of(x);
            length = shape[along];
        }
        end += length;
        if (x.empty()) return;
        const auto elements = hold(x);
        dims<max_rank>* own = nullptr;
        if (elements.strides != row_major_strides(shape_of(x))) {
            own = &held->strides.emplace_front();
            const auto map = map_of(x);
            const auto strides = map.strides(elements.strides);
            for (int k = 0; k < rank; ++k)
                (*own)[rank - 1 - k] = map.shape[k] == 1 ? 0 : strides[k];
        }
        // Member by member: g++ would build the record apart, and stall on copying it.
        listed_piece& piece = held->pieces.emplace_back();
        piece.data = elements.first;
        piece.begin = end - length;
        piece.end = end;
        piece.strides = own;
    };
    for (auto&& x : range) {
        if constexpr (!owns) add(x);
        else if constexpr (std::ranges::view<std::remove_cvref_t<Range>>)
            held->items.push_back(std::forward<decltype(x)>(x));
        else held->items.push_back(std::move(x));
    }
    for (const item& x : held->items) add(x); // now that they no longer move
    if (is_first) fail<value_error>(op, ": the range holds no tensors");
    total[along] = end;
    check_shape(op, total);
    return listed_join_node<value_t<item>, result, memory_t<item>>(op, result(total), along,
                                                                   held->pieces, held);
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The pieces end to end along an axis, in the type that they promote to. They have one rank, which
/// is not 0.
/// @call concat(expression... pieces, axis = 0)
/// @like axis
/// @throws shape_error if the pieces differ along another axis.
template <class... Args>
    requires detail::pieces_and_axis<Args...>
constexpr auto concat(Args&&... args) {
    return detail::join_arguments<false>(std::forward<Args>(args)...);
}

/// The pieces along a new axis, in the type that they promote to.
/// @call stack(expression... pieces, axis = 0)
/// @like axis
/// @throws shape_error if the pieces differ in shape.
template <class... Args>
    requires detail::pieces_and_axis<Args...>
constexpr auto stack(Args&&... args) {
    return detail::join_arguments<true>(std::forward<Args>(args)...);
}

/// @family ranged
/// The same for a range of tensors or views of one type. The tensors of a temporary range are taken
/// over.
/// @throws value_error if the range is empty.

/// @like ranged
template <detail::tensor_range Range, detail::axis_like Axis = axes_t<0>>
auto concat(Range&& tensors, Axis axis = {}) {
    return detail::join_range<false>(std::forward<Range>(tensors), axis);
}

/// @like ranged
template <detail::tensor_range Range, detail::axis_like Axis = axes_t<0>>
auto stack(Range&& tensors, Axis axis = {}) {
    return detail::join_range<true>(std::forward<Range>(tensors), axis);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
