// The host's part of lfilter and sosfilt. Lines go side by side through a buffer, a stretch at a
// time.
#pragma once

#include <tenfold/cpu/kernels/table.hpp>
#include <tenfold/signal/filter_step.hpp>
#include <tenfold/signal/host/lines.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {
namespace cpu {

/// Filters samples in place, with the past in registers. The sections overlap in time.
template <int Order, int Sections, class P, class T>
[[gnu::noinline]] TENFOLD_FLAT void filter_in_registers(P* samples, index_t count, const T* table,
                                                        P* past) {
    constexpr int states = 2 * Order, size = states + 1;
    array<T, Sections * size> coefficients;
    array<P, Sections * states> held;
    std::copy_n(table, Sections * size, coefficients.begin());
    for_each_index(static_count<Sections * states>{},
                   [&](int k) TENFOLD_ALWAYS_INLINE { held[k] = past[k]; });
    for (P& sample : std::span(samples, samples + count)) {
        P x = sample;
        for_each_index(static_count<Sections>{}, [&](int s) TENFOLD_ALWAYS_INLINE {
            x = filter_step(x, &coefficients[s * size], &held[s * states], static_count<Order>{});
        });
        sample = x;
    }
    for_each_index(static_count<Sections * states>{},
                   [&](int k) TENFOLD_ALWAYS_INLINE { past[k] = held[k]; });
}

template <class P, class T>
void filter_stretch(const filter_routine<T>& r, P* samples, index_t count, const T* table,
                    P* past) {
    using kernel = void (*)(P*, index_t, const T*, P*);
    static constexpr kernel by_order[]{filter_in_registers<1, 1>, filter_in_registers<2, 1>,
                                       filter_in_registers<3, 1>, filter_in_registers<4, 1>,
                                       filter_in_registers<5, 1>, filter_in_registers<6, 1>,
                                       filter_in_registers<7, 1>, filter_in_registers<8, 1>};
    for (index_t s = 0, taken = 0; s < r.sections; s += taken) {
        const T* const coefficients = table + s * r.coefficients_of_section();
        P* const own = past + 2 * s * r.order;
        taken = r.order == 2 && s + 1 < r.sections ? 2 : 1;
        if (taken == 2) filter_in_registers<2, 2>(samples, count, coefficients, own);
        else if (r.order <= std::ssize(by_order))
            by_order[r.order - 1](samples, count, coefficients, own);
        else
            for (P& x : std::span(samples, samples + count))
                x = filter_step(x, coefficients, own, r.order);
    }
}

template <class Width, class T>
void filter_lines(const filter_routine<T>& r, const transform_call& call, share part) {
    using P = typename Width::template of<T>;
    constexpr index_t lanes = Width::lanes, stretch = packed_bytes / sizeof(P);
    const line_layout layout(call);
    const auto& [in, out] = std::tie(layout.input, layout.output);
    // Where the lines cross the memory's order, several packs of them take turns.
    const index_t packs = magnitude(in.step) > lanes
                              ? least(short_run, divide_up(layout.lines.size,
                                                           lanes * (part.count > 1 ? 4 : 1)))
                              : 1,
                  states = 2 * index_t{r.order} * r.sections;
    stack_arena<2 * packed_bytes> memory;
    P *const samples = memory.take<P>(stretch), *const past = memory.take<P>(packs * states);
    const line_buffer buffer{samples, lanes > 1 ? lanes : stretch, lanes > 1};
    for_each_line_group(layout, most(packs, 1) * lanes, part, [&](line_range group) {
        std::uninitialized_fill_n(past, packs * states, P(T(0)));
        for (index_t at = 0; at < in.length; at += stretch) {
            const index_t count = least(stretch, in.length - at);
            for (index_t done = 0; done < group.count; done += lanes) {
                const line_range lines{group.first + done, least(lanes, group.count - done)};
                if (lines.count < lanes) std::uninitialized_fill_n(samples, count, P(T(0)));
                copy_lines(layout, in, call.inputs[0].as<const T>() + at * in.step, lines, count,
                           buffer);
                filter_stretch(r, samples, count, call.inputs[1].as<const T>(),
                               past + done / lanes * states);
                copy_lines(layout, out, call.output.as<T>() + at * out.step, lines, count, buffer);
            }
        }
    });
}

} // namespace cpu

template <class T> struct transform_library<cpu::backend, filter_routine<T>> {
    static_assert(std::is_trivially_copyable_v<T>, "tenfold: filters take real or complex numbers");

    static void run(const filter_routine<T>& r, const transform_call& call, cpu::share part) {
        if constexpr (std::floating_point<T>)
            if (r.lines_at_once > 1)
                return cpu::filter_lines<cpu::narrow_width_t<simd::code_over<T>>>(r, call, part);
        cpu::filter_lines<simd::one_lane>(r, call, part);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
