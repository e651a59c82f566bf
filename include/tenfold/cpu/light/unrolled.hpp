// The light way for small trees of static shapes: each node becomes a short array, which the
// compiler keeps in registers. This is also what runs in constant expressions.
#pragma once

#include <tenfold/cpu/kernels/reduce_along.hpp>
#include <tenfold/plan/describe.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <node N> using values_t = array<value_t<N>, extents_t<N>::static_size>;

/// The position of element `number` of a shape, under some strides.
template <index_t Rank>
TENFOLD_INLINE constexpr index_t position_in(index_t number, const array<index_t, Rank>& shape,
                                             const array<index_t, Rank>& strides) {
    index_t position = 0;
    TENFOLD_UNROLL
    for (index_t k = Rank - 1; k >= 0; --k) {
        position += number % most(shape[k], 1) * strides[k];
        number /= most(shape[k], 1);
    }
    return position;
}

template <class Extents, class T>
TENFOLD_INLINE constexpr auto strided_values(const T* from, const dims<Extents::rank>& strides) {
    array<T, Extents::static_size> result{};
    TENFOLD_UNROLL
    for (index_t k = 0; k < Extents::static_size; ++k)
        result[k] = from[position_in(k, Extents::statics, strides)];
    return result;
}

template <node N> TENFOLD_INLINE constexpr values_t<N> all_values(const N& n);

/// The values of a node, repeated to fill a shape.
template <class Extents, node N> TENFOLD_INLINE constexpr auto broadcast_values(const N& n) {
    if constexpr (extents_t<N>::static_size == Extents::static_size) {
        return all_values(n);
    } else {
        constexpr auto strides = [] {
            constexpr auto own = extents_t<N>::statics;
            dims<Extents::rank> result{};
            for (int k = 0; k < rank_v<N>; ++k)
                result[k + Extents::rank - rank_v<N>] = own[k] == 1 ? 0 : row_major_strides(own)[k];
            return result;
        }();
        return strided_values<Extents>(all_values(n).begin(), strides);
    }
}

template <class Width, int Count = Width::lanes, class T>
TENFOLD_INLINE auto lanes_from(const T* first) {
    if constexpr (!simd::lane_type<T>) {
        return Width::load(first, Count);
    } else {
        typename Width::template of<T> result;
        simd::assemble<Count>(result, first);
        return result;
    }
}

/// How many of some values the next pack takes. Fewer than 4 are faster one by one.
constexpr int piece_of(index_t count, int lanes) {
    const auto piece = static_cast<int>(std::bit_floor(static_cast<unsigned>(least(count, lanes))));
    return piece >= least(most(lanes, 2), 4) ? piece : 0;
}

/// Sets the results from Done on. A cheap op gives the same bits on single values.
template <class Width, index_t Done, class F, class Result, index_t Size, class... Ts>
TENFOLD_INLINE void map_on_packs(const F& f, array<Result, Size>& result,
                                 const array<Ts, Size>&... args) {
    constexpr int piece =
        F::costly ? least(Size - Done, Width::lanes) : piece_of(Size - Done, Width::lanes);
    if constexpr (piece > 0) {
        array<Result, Width::lanes> all;
        Width::store(all.begin(), f(lanes_from<Width, piece>(args.begin() + Done)...));
        TENFOLD_UNROLL
        for (int k = 0; k < piece; ++k) result[Done + k] = all[k];
        map_on_packs<Width, Done + piece>(f, result, args...);
    } else {
        TENFOLD_UNROLL
        for (index_t k = Done; k < Size; ++k) result[k] = f(args[k]...);
    }
}

template <class Result, index_t Size, class F, class... Ts>
TENFOLD_INLINE constexpr auto map_values(const F& f, const array<Ts, Size>&... args) {
    using width = typename simd::widths<simd::code_over<Result, Ts...>>::narrow;
    array<Result, Size> result{};
    if constexpr (runs_on_packs<F, Ts...> && width::lanes > 1 && Size > 1 &&
                  Size <= unrolled_elements) {
        if (!std::is_constant_evaluated()) {
            map_on_packs<width, 0>(f, result, args...);
            return result;
        }
    }
    TENFOLD_UNROLL
    for (index_t k = 0; k < Size; ++k) result[k] = f(args[k]...);
    return result;
}

/// Whether whole rows of a reduction, if they are contiguous, fill whole registers.
template <node N>
inline constexpr bool folds_in_registers = [] {
    using reducer = decltype(N::reducer);
    constexpr index_t size = extents_t<decltype(N::child)>::static_size,
                      count = size / extents_t<N>::static_size;
    constexpr int lanes = simd::widths<simd::code_over<value_t<N>>>::narrow::lanes;
    return reducer::ends_with_partial && reducer::takes_packs && simd::lane_type<value_t<N>> &&
           count > 1 && lanes % most(count, 1) == 0 && size % lanes == 0;
}();

/// The reduction of Count adjacent elements, which are enough for a pack.
template <class Width, index_t Count, class Reducer, class T>
TENFOLD_INLINE auto reduce_adjacent(const Reducer& reducer, const T* first) {
    constexpr int piece = piece_of(Count, Width::lanes);
    constexpr index_t on_packs = Count - Count % piece;
    auto lanes = reducer.start(lanes_from<Width, piece>(first));
    TENFOLD_UNROLL
    for (index_t k = 0; k < on_packs; k += piece)
        lanes = reducer.add(lanes, lanes_from<Width, piece>(first + k), k);
    auto partial =
        for_fields([](const auto& field) TENFOLD_ALWAYS_INLINE { return simd::first_lane(field); },
                   fold_lanes<piece / 2>(reducer, lanes));
    TENFOLD_UNROLL
    for (index_t k = on_packs; k < Count; ++k) partial = reducer.add(partial, first[k], k);
    return reducer.finish(reducer.widen(partial, coverage{Count}), Count);
}

template <node N> TENFOLD_INLINE constexpr values_t<N> reduce_values(const N& n) {
    using source = extents_t<decltype(n.child)>;
    constexpr index_t results = extents_t<N>::static_size, count = source::static_size / results;
    constexpr index_t chain = decltype(n.reducer)::chain;
    auto input = all_values(n.child);
    auto strides = row_major_strides(source::statics);
    auto kept = reduced_shape<source::rank>(source::statics, n.axes());
    auto reduced = reduced_shape<source::rank>(source::statics, ~n.axes());

    values_t<N> result{};
    using reducer = decltype(n.reducer);
    using input_width = typename simd::widths<simd::code_over<value_t<decltype(n.child)>>>::narrow;
    if constexpr (input_width::lanes > 1 && count >= least(input_width::lanes, 8) &&
                  reducer::takes_packs && !reducer::is_compute_bound &&
                  !std::same_as<typename reducer::input_type, bool>) {
        if (!std::is_constant_evaluated() &&
            position_in(count - 1, reduced, strides) == count - 1) {
            TENFOLD_UNROLL
            for (index_t r = 0; r < results; ++r)
                result[r] =
                    reduce_adjacent<input_width, count>(n.reducer, input.begin() + r * count);
            return result;
        }
    } else if constexpr (folds_in_registers<N>) {
        if (!std::is_constant_evaluated() &&
            position_in(count - 1, reduced, strides) == count - 1) {
            using width = typename simd::widths<simd::code_over<value_t<N>>>::narrow;
            TENFOLD_UNROLL
            for (index_t k = 0; k < source::static_size; k += width::lanes)
                width::store(
                    input.begin() + k,
                    fold_lanes<count / 2>(n.reducer, lanes_from<width>(input.begin() + k)));
            return strided_values<extents<results>>(input.begin(), {count});
        }
    }
    TENFOLD_UNROLL
    for (index_t r = 0; r < results; ++r) {
        auto element = [&](index_t k) TENFOLD_ALWAYS_INLINE {
            return input[position_in(r, kept, strides) + position_in(k, reduced, strides)];
        };
        auto state = empty_state(n.reducer);
        TENFOLD_UNROLL
        for (index_t begin = 0; begin < count; begin += chain) {
            const index_t length = least(count - begin, chain);
            auto partial = n.reducer.start(element(begin));
            TENFOLD_UNROLL
            for (index_t k = 0; k < length; ++k)
                partial = n.reducer.add(partial, element(begin + k), k);
            auto added = n.reducer.widen(partial, coverage{length, begin, 1});
            state = begin == 0 ? added : n.reducer.merge(state, added);
        }
        result[r] = n.reducer.finish(state, count);
    }
    return result;
}

/// The extent of the one axis in a set, and the elements from one of its steps to the next.
template <index_t Rank>
constexpr dims<2> extent_and_stride(const array<index_t, Rank>& shape, axis_set axis) {
    for (int k = 0; k < Rank; ++k)
        if (contains(axis, k)) return {shape[k], row_major_strides(shape)[k]};
    return {1, 1};
}

template <node N> constexpr values_t<N> scan_values(const N& n) {
    const auto input = all_values(n.child);
    const auto [extent, stride] = extent_and_stride(shape_of(n), n.along).items;
    values_t<N> result{};
    for (index_t first = 0; first < n.size(); ++first) {
        if (first / stride % extent != 0) continue;
        auto state = n.scanner.start(input[first], 0);
        for (index_t k = 0, at = first; k < extent; ++k, at += stride) {
            if (k > 0) state = n.scanner.combine(state, n.scanner.start(input[at], k));
            if constexpr (N::part == 0) result[at] = n.scanner.finish(state);
            else result[at] = n.scanner.position(state);
        }
    }
    return result;
}

template <node N> constexpr values_t<N> join_values(const N& n) {
    const auto [extent, stride] = extent_and_stride(shape_of(n), axis_bit(n.axis)).items;
    values_t<N> result{};
    index_t begin = 0;
    const auto place = [&, row = extent * stride, step = stride](const auto& piece) {
        const auto values = all_values(piece);
        const index_t length = shape_of(piece)[n.axis] * step;
        for (index_t k = 0; k < piece.size(); ++k)
            result[k / length * row + begin + k % length] = values[k];
        begin += length;
    };
    n.children.unpack([&](const auto&... pieces) { (place(pieces), ...); });
    return result;
}

template <node N> constexpr values_t<N> gather_values(const N& n) {
    const auto input = all_values(n.source());
    const auto indices = broadcast_values<extents_t<N>>(n.indices());
    const auto strides = n.map.strides(row_major_strides(shape_of(n.source())));
    const index_t scale = extent_and_stride(shape_of(n.source()), axis_bit(n.axis))[1];
    values_t<N> result{};
    for (index_t k = 0; k < n.size(); ++k)
        result[k] =
            input[position_in(k, shape_of(n), strides) + n.range.checked(indices[k]) * scale];
    return result;
}

template <node N> constexpr values_t<N> pad_values(const N& n) {
    const auto input = all_values(n.child);
    const auto strides = row_major_strides(shape_of(n)),
               steps = row_major_strides(shape_of(n.child));
    values_t<N> result{};
    for (index_t k = 0; k < n.size(); ++k) {
        index_t from = 0;
        for (int axis = 0; axis < rank_v<N>; ++axis) {
            const index_t at = k / strides[axis] % shape_of(n)[axis] + n.start[axis];
            from += stretch_at(n.ends, at, shape_of(n.child)[axis]).position * steps[axis];
        }
        result[k] = input[from];
    }
    return result;
}

/// Every element of a node, in row-major order.
template <node N> TENFOLD_INLINE constexpr values_t<N> all_values([[maybe_unused]] const N& n) {
    using extents_type = extents_t<N>;
    if constexpr (extents_type::is_empty) {
        return {};
    } else if constexpr (N::tag == node_kind::operand) {
        return strided_values<extents_type>(n.elements().first, n.elements().strides);
    } else if constexpr (N::tag == node_kind::sealed) {
        values_t<N> result{};
        static_cast<const sealed_values<value_t<N>>*>(n.body.get())->compute(result.begin());
        return result;
    } else if constexpr (N::tag == node_kind::scalar) {
        return {n.value};
    } else if constexpr (N::tag == node_kind::index) {
        values_t<N> result{};
        for (index_t k = 0; k < extents_type::static_size; ++k)
            result[k] = position_in(k, extents_type::statics, n.strides);
        return result;
    } else if constexpr (N::tag == node_kind::map) {
        return n.children.unpack([&](const auto&... children) TENFOLD_ALWAYS_INLINE {
            return map_values<value_t<N>>(n.function, broadcast_values<extents_type>(children)...);
        });
    } else if constexpr (N::tag == node_kind::reduce) {
        return reduce_values(n);
    } else if constexpr (N::tag == node_kind::scan) {
        return scan_values(n);
    } else if constexpr (N::tag == node_kind::join) {
        return join_values(n);
    } else if constexpr (N::tag == node_kind::gather) {
        return gather_values(n);
    } else if constexpr (N::tag == node_kind::pad) {
        return pad_values(n);
    } else if constexpr (N::tag == node_kind::reindex) {
        auto strides = row_major_strides(shape_of(n.child));
        return strided_values<extents_type>(all_values(n.child).begin() + n.map.offset(strides),
                                            n.map.strides(strides));
    } else {
        return all_values(n.child);
    }
}

template <node Target>
TENFOLD_INLINE constexpr void store_values(const Target& destination,
                                           const values_t<Target>& values) {
    using extents_type = extents_t<Target>;
    TENFOLD_UNROLL
    for (index_t k = 0; k < extents_type::static_size; ++k)
        destination.first[position_in(k, extents_type::statics, destination.strides)] = values[k];
}

/// Everything is computed before anything is stored, so aliasing needs no test.
template <node... Targets, node... Xs>
TENFOLD_INLINE constexpr void run_unrolled(const assignment<Targets, Xs>&... all) {
    [&](const auto&... values) TENFOLD_ALWAYS_INLINE {
        (store_values(all.destination, values), ...);
    }(broadcast_values<extents_t<Targets>>(all.source)...);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
