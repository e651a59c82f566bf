// The values of `sort`. With no positions to carry, the host sorts them in lanes.
#pragma once

#include <tenfold/algorithm/sort.hpp>

/// @page eager

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// Quicksort, until a network takes over.
template <std::signed_integral Key> void sort_keys(Key* keys, index_t count, int tries_left) {
    while (count > simd::longest_network<Key> && tries_left-- > 0) {
        array<Key, 16> samples;
        for (index_t k = 0; k < 16; ++k) samples[k] = keys[(2 * k + 1) * count / 32];
        simd::sort_few(samples.begin(), 16, samples.begin());
        const Key pivot = samples[8];
        index_t below = simd::partition(keys, count, pivot);
        if (below > 0) sort_keys(keys, below, tries_left);
        else if (pivot == simd::highest<Key>) return;
        else below = simd::partition<Key>(keys, count, pivot + 1); // the copies of the smallest key
        keys += below, count -= below;
    }
    if (count <= simd::longest_network<Key>) simd::sort_few(keys, count, keys);
    else std::sort(keys, keys + count); // the pivots were unlucky
}

template <class T>
concept has_lane_key = simd::lane_type<T>;
template <has_lane_key T> using lane_key_t = signed_of_size<most(sizeof(T), 4)>;

/// To the signed integer that orders as a value does, or with Back from it.
template <has_lane_key T, bool Back> struct lane_key_fn : elementwise_op {
    static constexpr const char* name = "sorted";
    template <class P> TENFOLD_FUSED auto operator()(const P& x) const {
        using key = lane_key_t<T>;
        if constexpr (std::floating_point<T> && Back) return from_key_fn<T>{}(x);
        else if constexpr (std::floating_point<T>) return sort_key(x);
        else if constexpr (std::is_signed_v<T> || sizeof(T) < 4)
            return simd::convert<std::conditional_t<Back, T, key>>(x);
        else
            return simd::bits_as<std::conditional_t<Back, T, key>>(
                x ^ P(static_cast<simd::element_t<P>>(simd::lowest<key>)));
    }
};

/// Sorts lines of one length.
template <has_lane_key T> class value_sorter {
    using key = lane_key_t<T>;
    template <class U> using line = basic_view<U, extents<dyn>, host_memory>;

  public:
    /// With `uses_result`, the keys are sorted there.
    value_sorter(index_t length, bool uses_result)
        : extents_(dims<1>{length}), own_(uses_result ? nullptr : memory_.take<key>(length)) {}

    void sort(const T* from, index_t step, T* to, index_t pitch, bool descends) const {
        const index_t length = extents_.shape()[0];
        key* const first = own_ != nullptr ? own_ : reinterpret_cast<key*>(to);
        const line<key> keys(first, extents_, {1});
        tenfold::assign(
            keys, make_map(lane_key_fn<T, false>{}, hold(line<const T>(from, extents_, {step}))));
        sort_keys(first, length, 2 * width_of(length));

        // Zeros share a key, and so do NaNs. Each keeps its bits and its turn, as in `sort`.
        constexpr array<key, 2> shared{0, simd::highest<key>};
        array<interval, 2> runs{};
        for (int k = 0; k < 2 && std::floating_point<T>; ++k) {
            const key* at = first; // the last that is not above it, by a search with no branch
            for (index_t left = length; left > 1 && k == 0; left -= left / 2)
                at += at[left / 2] <= 0 ? left / 2 : 0;
            const index_t end = k == 0 ? at - first + 1 : length;
            while (runs[k].count < end && first[end - 1 - runs[k].count] == shared[k])
                ++runs[k].count;
            runs[k].begin = descends ? length - end : end - runs[k].count;
        }
        tenfold::assign(line<T>(descends ? to + (length - 1) * pitch : to, extents_,
                                {descends ? -pitch : pitch}),
                        make_map(lane_key_fn<T, true>{}, hold(keys)));
        for (int k = 0; k < 2; ++k) {
            for (index_t j = 0, rank = runs[k].begin; rank < runs[k].begin + runs[k].count; ++j) {
                to[rank * pitch] = from[j * step];
                rank += std::cmp_equal(sort_key(from[j * step]), shared[k]) ? 1 : 0;
            }
        }
    }

  private:
    arena memory_;
    extents<dyn> extents_;
    key* own_;
};

template <host_policy Policy, stored X, stored Result>
void sort_lines(const Policy& policy, const X& x, int axis, bool descends, Result& result) {
    const auto lines = with_extent(shape_of(x), axis, 1);
    const index_t length = extent_along(shape_of(x), axis);
    // A result on the heap has no type until it is written. A long line's new pages cost time.
    const bool uses_result = !extents_t<X>::is_static && sizeof(value_t<X>) >= 4 && !descends &&
                             length > cpu::long_run && extent_along(strides_of(result), axis) == 1;
    const index_t count = product(lines),
                  share = std::same_as<Policy, sequenced_policy> ? count : divide_up(count, 64);
    policy.for_each(divide_up(count, share), least(x.size(), INT32_MAX) * 4, [&](index_t part) {
        const value_sorter<value_t<X>> sorter(length, uses_result);
        for (index_t k = part * share; k < least((part + 1) * share, count); ++k)
            sorter.sort(data_of(x) + cpu::position_in(k, lines, strides_of(x)),
                        extent_along(strides_of(x), axis),
                        data_of(result) + cpu::position_in(k, lines, strides_of(result)),
                        extent_along(strides_of(result), axis), descends);
    });
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// The values of `sort`, which are quicker to find alone.
/// @like sorting
template <detail::local_policy Policy, expression X, class... Options>
    requires detail::order_options<descending_t, Options...>
auto sorted(const Policy& policy, const X& x, const Options&... options) {
    using T = detail::value_t<X>;
    const int along = detail::checked_axis<detail::rank_v<X>>(
        "sorted", detail::option_or<detail::axes_option>(axis<-1>, options...));
    if constexpr (detail::host_policy<Policy> && detail::has_lane_key<T>) {
        detail::tensor_under_t<Policy, T, detail::extents_t<X>> result(detail::uninitialized_t{},
                                                                       detail::extents_of(x));
        if constexpr (!detail::extents_t<X>::is_empty)
            if (!result.empty())
                detail::sort_lines(policy, detail::in_memory<T>(policy, x), along,
                                   detail::count_of<descending_t, Options...> > 0, result);
        return result;
    } else {
        auto both = detail::ordered<detail::extents_t<X>>(
            policy, x, along, detail::extent_along(detail::shape_of(x), along),
            detail::count_of<descending_t, Options...> > 0);
        detail::transient(policy, std::move(both.indices));
        return std::move(both.values);
    }
}

template <expression X, class... Options>
    requires detail::order_options<descending_t, Options...>
auto sorted(const X& x, const Options&... options) {
    return tenfold::sorted(detail::policy_for<X>, x, options...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
