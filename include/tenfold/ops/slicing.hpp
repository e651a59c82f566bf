// Python's indexing: integers, slices, new axes and the ellipsis.
#pragma once

#include <tenfold/expr/reindex.hpp>
#include <tenfold/ops/options.hpp>
#include <tenfold/simd/simd.hpp>

namespace tenfold {

struct whole_t {};
struct newaxis_t {};
struct ellipsis_t {};

/// A whole axis, or a bound of a slice that is left out.
inline constexpr whole_t _{};
/// A new axis of extent 1.
inline constexpr newaxis_t newaxis{};
/// As many whole axes as the other indices leave.
inline constexpr ellipsis_t ellipsis{};

/// Python's start:stop:step. Negative bounds count from the end, and bounds past it are clamped.
class slice {
    struct bound {
        index_t value = 0;
        bool given = false;

        constexpr bound(whole_t) {}
        template <detail::extent_like I>
        constexpr bound(I at) : value(detail::to_index(at)), given(true) {}
    };

  public:
    constexpr explicit slice(bound stop) : slice(_, stop) {}
    constexpr slice(bound start, bound stop, bound step = _)
        : start_(start), stop_(stop), step_(step.given ? step.value : 1) {
        if (step_ == 0) detail::fail<value_error>("slice: the step is 0");
    }

    struct positions {
        index_t first, count, step;
    };

    /// What the slice selects from an axis of this extent.
    constexpr positions over(index_t extent) const {
        const index_t low = step_ > 0 ? 0 : -1, high = extent + low;
        const auto clamped = [&](bound at, index_t otherwise) {
            if (!at.given) return otherwise;
            return at.value < 0 ? detail::most(at.value + extent, low)
                                : detail::least(at.value, high);
        };
        const index_t first = clamped(start_, step_ > 0 ? low : high);
        const index_t distance = clamped(stop_, step_ > 0 ? high : low) - first;
        if (distance == 0 || (distance > 0) != (step_ > 0)) return {0, 0, 1};
        const index_t count = detail::divide_up(distance, step_);
        return {first, count, count > 1 ? step_ : 1}; // an unused step could overflow a stride
    }

  private:
    bound start_, stop_;
    index_t step_;
};

namespace placeholders {
using tenfold::_;
using tenfold::ellipsis;
using tenfold::keepdims;
using tenfold::newaxis;
using tenfold::slice;
} // namespace placeholders

namespace detail::inline TENFOLD_ABI {

template <class I>
concept index_like = position_like<I> || simd::one_of<I, slice, whole_t, newaxis_t, ellipsis_t>;

template <class T, class... Is>
inline constexpr int count_of = (int{std::same_as<T, Is>} + ... + 0);

template <position_like I> constexpr index_t position_of(const I& index) {
    if constexpr (expression<I>) return to_index(index.item());
    else return to_index(index);
}

/// Builds the map for a list of indices, one index at a time.
template <int Out, int In> struct index_walk {
    dims<In> source;
    int unnamed; ///< the axes that the ellipsis, or the end of the list, stands for
    index_map<Out, In> map{};
    int in = 0, out = 0;

    template <position_like I> TENFOLD_INLINE constexpr void take(const I& index) {
        map.origin[in] = checked_index(position_of(index), source[in], in);
        ++in;
    }
    TENFOLD_INLINE constexpr void take(const slice& range) {
        const auto [first, count, step] = range.over(source[in]);
        map.origin[in] = first;
        map.follow(out++, in++, count, step);
    }
    TENFOLD_INLINE constexpr void take(whole_t) {
        map.follow(out++, in, source[in]);
        ++in;
    }
    TENFOLD_INLINE constexpr void take(newaxis_t) { map.shape[out++] = 1; }
    TENFOLD_INLINE constexpr void take(ellipsis_t) {
        for (; unnamed > 0; --unnamed) take(_);
    }

    /// The same step, with static extents for `source`.
    template <class I> constexpr void take_static() {
        if constexpr (position_like<I>) ++in;
        else if constexpr (std::same_as<I, slice>) map.shape[out++] = source[in++] == 0 ? 0 : dyn;
        else take(I{});
    }
};

template <expression X, class... Is>
TENFOLD_INLINE constexpr auto subscript(X&& x, const Is&... indices) {
    constexpr int rank = rank_v<X>;
    constexpr int added = count_of<newaxis_t, Is...>;
    constexpr int named = int{sizeof...(Is)} - added - count_of<ellipsis_t, Is...>;
    static_assert((index_like<Is> && ...),
                  "tenfold: an index is an integer, a slice, _, newaxis or ellipsis");
    static_assert(count_of<ellipsis_t, Is...> <= 1,
                  "tenfold: an index list has at most one ellipsis");
    static_assert(named <= rank, "tenfold: there are more indices than axes");

    if constexpr (named <= rank && (index_like<Is> && ...)) {
        using walk_type = index_walk<rank + added - (int{position_like<Is>} + ... + 0), rank>;
        constexpr auto statics = [] {
            walk_type walk{extents_t<X>::statics, rank - named};
            (walk.template take_static<Is>(), ...);
            walk.take(ellipsis);
            return walk.map.shape;
        }();
        walk_type walk{shape_of(x), rank - named};
        (walk.take(indices), ...);
        walk.take(ellipsis);
        return reindexed<extents_for<statics>>(std::forward<X>(x), walk.map);
    }
}

} // namespace detail::inline TENFOLD_ABI
} // namespace tenfold
