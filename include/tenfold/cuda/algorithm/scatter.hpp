// The device's part of scatter and scatter_add. Atomic additions would round differently on each
// run, so the values are sorted by their targets, and each run of one target is joined in a tree.
#pragma once

#include <tenfold/algorithm/scatter.hpp>
#include <tenfold/cuda/algorithm/sort.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

inline constexpr index_t scatter_fan_in = 64;

/// One level of the tree. Before it, a run's values are in its head and at the multiples of `step`.
template <class T, class Update> struct join_runs {
    const std::uint64_t* targets;
    const index_t* order;
    T *values, *result;
    index_t count, step;

    TENFOLD_DEVICE void operator()(index_t k) const {
        const index_t span = step * scatter_fan_in;
        const std::uint64_t target = targets[k];
        if (k % span != 0 && targets[k - 1] == target) return;
        T total = values[order[k]];
        const index_t end = least(k - k % span + span, count);
        for (index_t next = k - k % step + step; next < end && targets[next] == target;
             next += step)
            total = Update{}(total, values[order[next]]);
        if (span < count) values[order[k]] = total;
        else result[target] = Update{}(result[target], total);
    }
};

template <device_runtime Runtime, stored Result, expression I, expression Source, class Update>
void scatter_into(const policy<Runtime>& on, const char* op, Result& result, const I& indices,
                  const Source& source, int axis, Update) {
    using T = value_t<Result>;
    const auto shape = shape_of(indices);
    const index_t count = indices.size();
    const auto targets = make_gather<extents_t<I>>(
        op, index_node(extents_of(result), strides_of(result)), hold_indices(indices), shape, axis);
    const sorted_lines<std::uint64_t, Runtime> sorted(
        on, tenfold::flatten(tenfold::cast<std::uint64_t>(targets)), 0,
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(result.size()))));

    index_map<rank_v<I>, rank_v<Source>> corner{shape};
    for (int k = 0; k < least(rank_v<I>, rank_v<Source>); ++k) corner.step[k][k] = 1;
    const temporary<T, Runtime> values(on.runtime, count);
    tenfold::assign(on, values.view(shape), reindexed<extents_t<I>>(hold_as<T>(source), corner));

    for_each_kernel<join_runs<T, Update>> level{
        {sorted.keys.data(), sorted.order.data(), values.data(), data_of(result), count, 1}, count};
    do on.runtime.launch(level.size(), level);
    while ((level.f.step *= scatter_fan_in) < count);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
