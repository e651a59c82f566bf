// The device's part of writing through a mask.
#pragma once

#include <tenfold/algorithm/update_where.hpp>
#include <tenfold/cuda/algorithm/fault_trap.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Copies the element at a row-major position, if its flag is set.
template <class T, int Rank> struct copy_flagged {
    trapped_faults of_mask;
    const bool* flags;
    radix slice_size;
    array<radix, Rank> shape;
    const T* from;
    T* to;
    dims<Rank> from_strides, to_strides;

    TENFOLD_DEVICE void operator()(index_t position) const {
        index_t slice = position, source = 0, target = 0;
        slice_size.take_digit(slice);
        if (of_mask.stop(position) || !flags[slice]) return;
        TENFOLD_UNROLL
        for (int k = Rank - 1; k >= 0; --k) {
            const index_t index = k == 0 ? position : shape[k].take_digit(position);
            source += index * from_strides[k];
            target += index * to_strides[k];
        }
        to[target] = from[source];
    }
};

template <device_runtime Runtime, stored X, expression Mask, operand_like Operand, class Update>
void update_where(by_policy, const policy<Runtime>& on, const X& x, const Mask& mask,
                  const Operand& operand, Update update) {
    using T = value_t<X>;
    if (x.empty()) return;
    const fault_trap trap(on);
    const temporary<bool, Runtime> flags(on.runtime, mask.size());
    tenfold::assign(trap.watched(), flags.view(shape_of(mask)), mask);

    const auto next = hold(source_of<T>(update(x, operand)));
    const temporary<T, Runtime> values(on.runtime, next.size());
    const auto given = values.view(shape_of(next));
    tenfold::assign(on, given, next);
    const for_each_kernel<copy_flagged<on_device_t<T>, rank_v<X>>> copy{
        {trap.faults(), flags.data(), radix(x.size() / mask.size()),
         radices_of<rank_v<X>>(shape_of(x), rank_v<X>), for_device(values.data()),
         for_device(target_of(x).first), strides_of(tenfold::broadcast_to(given, x.shape())),
         strides_of(x)},
        x.size()};
    on.runtime.launch(copy.size(), copy);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
