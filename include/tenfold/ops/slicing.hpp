// Python's indexing: integers, slices, new axes and the ellipsis.
#pragma once

#include <tenfold/expr/reindex.hpp>
#include <tenfold/ops/options.hpp>
#include <tenfold/simd/simd.hpp>

/// @page shapes

namespace tenfold {

struct newaxis_t {};
struct ellipsis_t {};

/// As an index, a new axis of extent 1.
inline constexpr newaxis_t newaxis{};
/// As an index, as many whole axes as the others leave.
inline constexpr ellipsis_t ellipsis{};

/// Python's `start:stop:step`, as an index. A bound is an integer, or `_` to leave it out. Negative
/// bounds count from the end, and bounds past it are clamped.
/// @throws value_error if the step is 0.
class slice {
    struct bound {
        index_t value = 0;
        bool given = false;

        constexpr bound(whole_t) {}
        template <detail::extent_like I>
        constexpr bound(const I& at) : value(detail::to_index(at)), given(true) {}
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
    /// @unlisted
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
concept index_like = extent_like<I> || simd::one_of<I, slice, whole_t, newaxis_t, ellipsis_t>;

template <class T, class... Is>
inline constexpr int count_of = (int{std::same_as<T, Is>} + ... + 0);

/// Builds the map for a list of indices. The axes From and To that each has reached are constants,
/// or the map would not stay in registers. The ellipsis stands for Unnamed axes.
template <int Out, int In, int Unnamed> struct index_walk {
    dims<In> source;
    index_map<Out, In> map{};

    template <int From, int To> TENFOLD_INLINE constexpr void take() {
        if constexpr (From < In) take<From, To>(_);
    }
    template <int From, int To, index_like I, index_like... Rest>
    TENFOLD_INLINE constexpr void take([[maybe_unused]] const I& index, const Rest&... rest) {
        if constexpr (extent_like<I>) {
            map.origin[From] = checked_index(to_index(index), source[From], From);
            take<From + 1, To>(rest...);
        } else if constexpr (std::same_as<I, slice>) {
            const auto [first, count, step] = index.over(source[From]);
            map.origin[From] = first;
            map.follow(To, From, count, step);
            take<From + 1, To + 1>(rest...);
        } else if constexpr (std::same_as<I, newaxis_t>) {
            map.shape[To] = 1;
            take<From, To + 1>(rest...);
        } else {
            constexpr int count = std::same_as<I, whole_t> ? 1 : Unnamed;
            [&]<int... Ks>(std::integer_sequence<int, Ks...>) TENFOLD_ALWAYS_INLINE {
                (map.follow(To + Ks, From + Ks, source[From + Ks]), ...);
            }(std::make_integer_sequence<int, count>{});
            take<From + count, To + count>(rest...);
        }
    }
};

/// The static extents that indices of types Is leave.
template <int Out, int Unnamed, class... Is, index_t In>
constexpr dims<Out> indexed_statics(const array<index_t, In>& source) {
    dims<Out> result{};
    int in = 0, out = 0;
    [[maybe_unused]] const auto take = [&]<class I>(std::type_identity<I>) {
        if constexpr (extent_like<I>) ++in;
        else if constexpr (std::same_as<I, slice>) result[out++] = source[in++] == 0 ? 0 : dyn;
        else if constexpr (std::same_as<I, newaxis_t>) result[out++] = 1;
        else
            for (int left = std::same_as<I, whole_t> ? 1 : Unnamed; left > 0; --left)
                result[out++] = source[in++];
    };
    (take(std::type_identity<Is>{}), ...);
    while (in < In) result[out++] = source[in++];
    return result;
}

template <expression X, class... Is>
TENFOLD_INLINE constexpr auto subscript(X&& x, const Is&... indices) {
    constexpr int rank = rank_v<X>;
    constexpr int added = count_of<newaxis_t, Is...>;
    constexpr int named = int{sizeof...(Is)} - added - count_of<ellipsis_t, Is...>;
    static_assert((index_like<Is> && ...), "tenfold: an index is an integer, a slice, _, newaxis, "
                                           "ellipsis, a mask or a tensor of integers");
    static_assert(count_of<ellipsis_t, Is...> <= 1,
                  "tenfold: an index list has at most one ellipsis");
    static_assert(named <= rank, "tenfold: there are more indices than axes");

    if constexpr (named <= rank && (index_like<Is> && ...)) {
        constexpr int out = rank + added - (int{extent_like<Is>} + ... + 0);
        constexpr auto statics = indexed_statics<out, rank - named, Is...>(extents_t<X>::statics);
        index_walk<out, rank, rank - named> walk{shape_of(x)};
        walk.template take<0, 0>(indices...);
        return reindexed<extents_for<statics>>(std::forward<X>(x), walk.map);
    }
}

} // namespace detail::inline TENFOLD_ABI
} // namespace tenfold
