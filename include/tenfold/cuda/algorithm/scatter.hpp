// The device's part of the scatters and of writing through index tensors. Atomic additions would
// round differently on each run, so the values are sorted by their targets, and each run of one
// target is joined in a tree.
#pragma once

#include <tenfold/algorithm/put.hpp>
#include <tenfold/cuda/algorithm/fault_trap.hpp>
#include <tenfold/cuda/algorithm/sort.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

inline constexpr index_t scatter_fan_in = 64;

/// One level of the tree. Before it, a run's values are in its head and at the multiples of `step`.
template <class T, class Update> struct join_runs {
    trapped_faults of_targets;
    const std::uint64_t* targets;
    const index_t* order;
    T *values, *result;
    index_t count, step;

    TENFOLD_DEVICE void operator()(index_t k) const {
        if (of_targets.stop(k)) return;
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

/// Updates `first[targets]` by values of the same shape. The targets are below `span`.
template <device_runtime Runtime, class T, node Targets, node Values, class Update>
void update_elements(const policy<Runtime>& on, T* first, index_t span, const Targets& targets,
                     const Values& given, Update) {
    const index_t count = targets.size();
    const fault_trap trap(on);
    const sorted_lines<std::uint64_t, Runtime> sorted(
        trap.watched(), tenfold::flatten(tenfold::cast<std::uint64_t>(targets)), 0,
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(span))));
    const temporary<T, Runtime> values(on.runtime, count);
    tenfold::assign(on, values.view(shape_of(targets)), given);

    for_each_kernel<join_runs<on_device_t<T>, Update>> level{
        {trap.faults(), sorted.keys.data(), sorted.order.data(), for_device(values.data()),
         for_device(first), count, 1},
        count};
    do on.runtime.launch(level.size(), level);
    while ((level.f.step *= scatter_fan_in) < count);
}

template <device_runtime Runtime, stored Result, expression I, expression Source, class Update>
void scatter_into(by_policy, const policy<Runtime>& on, const char* op, Result& result,
                  const I& indices, const Source& source, int axis, Update update) {
    const auto shape = shape_of(indices);
    index_map<rank_v<I>, rank_v<Source>> corner{shape};
    for (int k = 0; k < least(rank_v<I>, rank_v<Source>); ++k) corner.step[k][k] = 1;
    update_elements(on, data_of(result), result.size(),
                    make_gather<extents_t<I>>(
                        op, index_node(extents_of(result), strides_of(result)),
                        hold_indices(indices), beside_axis<rank_v<Result>>(shape, axis), axis),
                    reindexed<extents_t<I>>(hold_as<value_t<Result>>(source), corner), update);
}

template <device_runtime Runtime, stored X, node Offsets, node Places, expression Values,
          class Update>
void update_at(by_policy, const policy<Runtime>& on, const X& x, const Offsets& offsets,
               const Places& places, const Values& values, Update update) {
    const byte_range all = bytes_of(x);
    constexpr index_t size = sizeof(value_t<X>);
    const index_t lowest = (all.begin - address_of(data_of(x))) / size;
    update_elements(on, data_of(x) + lowest, (all.end - all.begin) / size,
                    offsets + places - lowest, hold_as<value_t<X>>(values), update);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
