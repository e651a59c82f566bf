// median and quantile.
#pragma once

#include <tenfold/algorithm/sort.hpp>
#include <tenfold/ops/classify.hpp>
#include <tenfold/ops/generators.hpp>
#include <tenfold/tensor/wrap.hpp>

/// @page eager

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// A part of the way from one value to the next, or NaN if the largest of all is.
template <class T> struct mix_fn : elementwise_op {
    static constexpr const char* name = "quantile";
    double part;

    template <class P>
    TENFOLD_HD TENFOLD_FUSED auto operator()(const P& low, const P& high, const P& top) const {
        // Each half is measured from its own end, and stops at the middle, so that results ascend
        // with the part. An infinite gap needs weights, under which both terms ascend.
        P gap = high - low, middle = weighted(low, high, 0.5), mixed = middle;
        if (part < 0.5) mixed = simd::minimum(low + simd::multiply(gap, P(part)), middle);
        if (part > 0.5) mixed = simd::maximum(high - simd::multiply(gap, P(1 - part)), middle);
        mixed = simd::select(isfinite_fn{}(gap), mixed, weighted(low, high, part));
        return simd::convert<T>(
            simd::select(simd::is_nan(top), top, simd::select(low == high, low, mixed)));
    }
    friend bool operator==(mix_fn a, mix_fn b) { return a.part == b.part; }

  private:
    template <class P>
    TENFOLD_HD static TENFOLD_FUSED P weighted(const P& low, const P& high, double by) {
        return simd::multiply(low, P(1 - by)) + simd::multiply(high, P(by));
    }
};

/// Writes the keys that have some ascending ranks, counted from `first`, and leaves the others in
/// any state. It counts the keys into buckets, and goes on with just those that hold a rank.
template <integer Key>
void select_ranks(Key* keys, index_t count, std::span<const index_t> ranks, index_t first,
                  Key* found) {
    constexpr int most_bits = 10, few = 24;
    Key low = keys[0], high = low;
    for (index_t k = 1; k < count; ++k) {
        low = least(low, keys[k]);
        high = most(high, keys[k]);
    }
    for (; !ranks.empty() && (ranks.back() - first == count - 1 || low == high);
         ranks = ranks.first(ranks.size() - 1))
        found[ranks.size() - 1] = high;
    if (ranks.empty()) return;
    if (count <= few || std::ssize(ranks) * 16 > count) {
        std::sort(keys, keys + count);
        for (const index_t rank : ranks) *found++ = keys[rank - first];
        return;
    }
    using distance = std::make_unsigned_t<Key>;
    const auto above = [low](Key key) {
        return static_cast<distance>(static_cast<distance>(key) - static_cast<distance>(low));
    };
    const int bits = least(width_of(count) - 1, most_bits),
              shift = most(width_of(above(high)) - bits, 0);
    array<index_t, (1 << most_bits) + 1> before;
    std::fill_n(before.begin(), (1 << bits) + 1, 0);
    for (index_t k = 0; k < count; ++k) ++before[static_cast<index_t>(above(keys[k]) >> shift) + 1];
    index_t bucket = 0, behind = 0;
    for (std::size_t done = 0; done < ranks.size();) {
        for (; behind + before[bucket + 1] <= ranks[done] - first; ++bucket)
            behind += before[bucket + 1];
        const index_t size = before[bucket + 1];
        std::size_t end = done;
        while (end < ranks.size() && ranks[end] - first < behind + size) ++end;
        // Its keys come to the front of those that are left, and are then out of the way.
        for (index_t k = 0, taken = 0; taken < size; ++k)
            if (static_cast<index_t>(above(keys[k]) >> shift) == bucket)
                std::swap(keys[taken++], keys[k]);
        select_ranks(keys, size, ranks.subspan(done, end - done), first + behind, found + done);
        keys += size;
        done = end;
    }
}

/// For each row of keys, those that have some ascending ranks.
template <execution_policy Policy, node Keys>
auto keys_of_ranks(const Policy& policy, const Keys& keys, std::span<const index_t> ranks) {
    if constexpr (host_policy<Policy>) {
        auto rows = tenfold::eval(policy, keys);
        const index_t count = rows.extent(0), length = rows.extent(1), share = divide_up(count, 64);
        auto found = tenfold::empty<value_t<Keys>>(count, ranks.size());
        policy.for_each(
            divide_up(count, share), least(rows.size(), INT32_MAX) * 4, [&](index_t part) {
                for (index_t r = part * share; r < least((part + 1) * share, count); ++r)
                    select_ranks(&rows(r, 0), length, ranks, 0, &found(r, 0));
            });
        return found;
    } else {
        auto sorted = tenfold::sort(policy, keys);
        transient(policy, std::move(sorted.indices));
        return tenfold::eval(
            policy, tenfold::take(transient(policy, std::move(sorted.values)),
                                  transient(policy, copied_for(policy, tenfold::wrap(ranks))), 1));
    }
}

/// The reduced axes as one, behind the others as one.
template <node X> auto as_rows(const X& x, axis_set reduced) {
    constexpr int rank = rank_v<X>;
    dims<rank> sequence{};
    dims<2> shape{1, 1};
    int next = 0;
    for (const int side : {0, 1}) {
        for (int k = 0; k < rank; ++k) {
            if (contains(reduced, k) != (side == 1)) continue;
            sequence[next++] = k;
            shape[side] *= shape_of(x)[k];
        }
    }
    auto moved = permute_dynamic(x, sequence);
    return reshape_node<decltype(moved), dynamic_extents<2>>(std::move(moved),
                                                             dynamic_extents<2>(shape));
}

/// A result of some extents, which begin with those of the shares if there are several.
template <class Extents, execution_policy Policy, expression X>
auto quantiles_into(const char* op, const Policy& policy, const X& x,
                    std::span<const double> shares, axis_set reduced, const Extents& extents) {
    using T = plain_number_t<value_t<X>>;
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8,
                  "tenfold: median and quantile take bools, integers, and floats up to double");
    for (const double share : shares)
        if (simd::is_nan(share) || share < 0 || share > 1)
            fail<value_error>(op, ": q must be from 0 to 1");
    using real = real_or_double_t<T>;
    tensor_under_t<Policy, real_or_double_t<value_t<X>>, Extents> result(uninitialized_t{}, extents,
                                                                         policy);
    if constexpr (!Extents::is_empty) {
        if (result.empty() || x.empty()) {
            tenfold::assign(policy, result, simd::not_a_number<real>);
            return result;
        }
        const auto keys = as_rows(make_map(sort_key_fn{}, hold_as<T>(x)), reduced);
        const index_t rows = keys.extent(0), last = keys.extent(1) - 1;
        const auto place_of = [&](double share) { return share * static_cast<double>(last); };
        const auto below = [&](double share) { return static_cast<index_t>(place_of(share)); };
        std::vector<index_t> ranks{last}; // which shows whether there is a NaN
        for (const double share : shares)
            ranks.insert(ranks.end(), {below(share), least(below(share) + 1, last)});
        std::ranges::sort(ranks);
        ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
        const auto found = transient(policy, keys_of_ranks(policy, keys, ranks));
        const auto value_at = [&](index_t rank) {
            return tenfold::cast<double>(
                make_map(from_key_fn<T>{},
                         hold(found(_, std::ranges::lower_bound(ranks, rank) - ranks.begin()))));
        };
        auto* next = data_of(result);
        for (const double share : shares) {
            const double part = place_of(share) - static_cast<double>(below(share));
            const auto low = value_at(below(share)),
                       high = value_at(below(share) + (part > 0 ? 1 : 0)), top = value_at(last);
            tenfold::assign(policy,
                            dense_view<typename Policy::memory_type>(
                                std::exchange(next, next + rows), detail::extents<dyn>({rows})),
                            make_map(mix_fn<real>{{}, part}, low, high, top));
        }
    }
    return result;
}

template <execution_policy Policy, expression X, class Q, class... Options>
auto quantiles(const char* op, const Policy& policy, const X& x, const Q& q,
               const Options&... options) {
    check_options<0, Options...>();
    const auto over = option_or<axes_option>(all_axes{}, options...);
    const axis_set reduced = checked_axis_set<rank_v<X>>(op, over);
    constexpr auto statics = reduced_statics<extents_t<X>, std::remove_const_t<decltype(over)>,
                                             has_option<keepdims_option, Options...>>();
    constexpr int rank = length_of(statics);
    const auto shape = reduced_shape<rank>(shape_of(x), reduced);
    if constexpr (operand_rank<Q> == 0) {
        const auto share = static_cast<double>(value_now(q));
        return quantiles_into(op, policy, x, {&share, 1}, reduced, extents_for<statics>(shape));
    } else {
        static_assert(rank_v<Q> == 1, "tenfold: q is a number or a vector");
        const auto shares = value_on_host(tenfold::cast<double>(q));
        using result = extents_for<with_leading<0>(statics, extents_t<Q>::static_size)>;
        return quantiles_into(op, policy, x, {shares.begin(), shares.end()}, reduced,
                              result(with_leading<0>(shape, shares.size())));
    }
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family ranking
/// NaN propagates, and no elements give NaN. Integers give `double`.
/// @like real plain

/// The value that a share q of the elements lies below, interpolated linearly as in NumPy. A vector
/// of shares gives the first axis.
/// @like ranking
/// @throws value_error if a share is not from 0 to 1.
template <detail::local_policy Policy, expression X, detail::operand_like Q,
          detail::reduction_option... Options>
auto quantile(const Policy& policy, const X& x, const Q& q, const Options&... options) {
    return detail::quantiles("quantile", policy, x, q, options...);
}

/// The quantile at one half: of an even number of elements, the mean of the middle two.
/// @like ranking
template <detail::local_policy Policy, expression X, detail::reduction_option... Options>
auto median(const Policy& policy, const X& x, const Options&... options) {
    return detail::quantiles("median", policy, x, 0.5, options...);
}

template <detail::local_policy Policy, expression X, std::size_t N,
          detail::reduction_option... Options>
auto quantile(const Policy& policy, const X& x, const double (&q)[N], const Options&... options) {
    return tenfold::quantile(policy, x, tenfold::wrap(q), options...);
}
template <detail::local_policy Policy, expression X, detail::operand_like Q, std::size_t N,
          detail::reduction_option... Options>
auto quantile(const Policy& policy, const X& x, const Q& q, const detail::any_integer (&axes)[N],
              const Options&... options) {
    return tenfold::quantile(policy, x, q, detail::to_dims(axes), options...);
}
template <detail::local_policy Policy, expression X, std::size_t N,
          detail::reduction_option... Options>
auto median(const Policy& policy, const X& x, const detail::any_integer (&axes)[N],
            const Options&... options) {
    return tenfold::median(policy, x, detail::to_dims(axes), options...);
}

template <expression X, detail::operand_like Q, detail::reduction_option... Options>
auto quantile(const X& x, const Q& q, const Options&... options) {
    return tenfold::quantile(detail::policy_for<X>, x, q, options...);
}
template <expression X, detail::reduction_option... Options>
auto median(const X& x, const Options&... options) {
    return tenfold::median(detail::policy_for<X>, x, options...);
}

template <expression X, std::size_t N, detail::reduction_option... Options>
auto quantile(const X& x, const double (&q)[N], const Options&... options) {
    return tenfold::quantile(x, tenfold::wrap(q), options...);
}
template <expression X, detail::operand_like Q, std::size_t N, detail::reduction_option... Options>
auto quantile(const X& x, const Q& q, const detail::any_integer (&axes)[N],
              const Options&... options) {
    return tenfold::quantile(x, q, detail::to_dims(axes), options...);
}
template <expression X, std::size_t N, detail::reduction_option... Options>
auto median(const X& x, const detail::any_integer (&axes)[N], const Options&... options) {
    return tenfold::median(x, detail::to_dims(axes), options...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
