// The device's part of filters, and of convolutions by transforms.
#pragma once

#include <tenfold/cuda/algorithm/fourier.hpp>
#include <tenfold/signal/filter_step.hpp>
#include <tenfold/signal/overlap_save.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {
namespace gpu {

/// A thread takes a whole line.
template <class T> struct filter_line {
    using number = on_device_t<T>;

    filter_routine<T> r;
    device_lines<T> from, to;
    const number* table;
    number* pasts;

    TENFOLD_DEVICE void operator()(index_t line) const {
        const index_t states = r.states();
        number* const past = pasts + line * states * r.sections;
        for (index_t k = 0; k < states * r.sections; ++k) past[k] = number(0);
        const number* const input = &from(line, 0);
        number* const output = &to(line, 0);
        for (index_t k = 0; k < from.length; ++k) {
            number x = input[k * from.step];
            for (int s = 0; s < r.sections; ++s)
                x = filter_step(x, table + s * (states + 1), past + s * states, r.order);
            output[k * to.step] = x;
        }
    }
};

template <class T> struct stitch_result {
    stitch_routine<T> r;
    direct_sum<on_device_t<T>> sum_at;
    const on_device_t<T>* from;
    on_device_t<T>* to;
    int rank;
    array<radix, max_rank> extent{};
    dims<max_rank> from_stride{}, to_stride{};

    TENFOLD_DEVICE void operator()(index_t number) const {
        dims<max_rank> at{extent[0].take_digit(number)};
        index_t source = at[0] / r.kept * r.frame_length + at[0] % r.kept,
                place = at[0] * to_stride[0];
        for (int k = 1; k < rank; ++k) {
            at[k] = extent[k].take_digit(number);
            source += at[k] * from_stride[k], place += at[k] * to_stride[k];
        }
        to[place] = is_spoilt(from[source]) ? sum_at(at) : from[source];
    }
};

} // namespace gpu

template <gpu::device_runtime Runtime, class T>
struct transform_library<gpu::backend<Runtime>, filter_routine<T>> {
    static void run(const filter_routine<T>& r, const transform_call& call,
                    const Runtime& runtime) {
        const line_layout layout(call);
        if (layout.output.length == 0) return;
        const gpu::temporary<T, Runtime> pasts(runtime,
                                               layout.lines.size * r.states() * r.sections);
        gpu::launch_for_each(runtime, layout.lines.size,
                             gpu::filter_line<T>{r,
                                                 {layout, layout.input, call.inputs[0]},
                                                 {layout, layout.output, call.output},
                                                 gpu::for_device(call.inputs[1].as<const T>()),
                                                 gpu::for_device(pasts.data())});
    }
};

template <gpu::device_runtime Runtime, class T>
struct transform_library<gpu::backend<Runtime>, stitch_routine<T>> {
    static void run(const stitch_routine<T>& r, const transform_call& call,
                    const Runtime& runtime) {
        gpu::stitch_result<T> each{r,
                                   {r, call},
                                   gpu::for_device(call.inputs[0].as<const T>()),
                                   gpu::for_device(call.output.as<T>()),
                                   call.rank};
        index_t count = 1;
        for (int k = 0; k < call.rank; count *= call.output.extent[k++]) {
            each.extent[k] = gpu::radix(call.output.extent[k]);
            each.from_stride[k] = call.inputs[0].stride[k],
            each.to_stride[k] = call.output.stride[k];
        }
        gpu::launch_for_each(runtime, count, each);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
