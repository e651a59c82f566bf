// The host's part of lfilter and sosfilt. The lanes take lines, or else the sections of one line.
#pragma once

#include <tenfold/cpu/kernels/table.hpp>
#include <tenfold/signal/filter_step.hpp>
#include <tenfold/signal/host/lines.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {
namespace cpu {

/// As `filter_step` for a low order, in the direct form I: `past` has the latest inputs, and then
/// the latest outputs. The last of those is added last, so that the next sample waits for just one
/// operation.
template <int Order, class P, class C>
TENFOLD_FUSED P quick_filter_step(const P& x, const array<C, 2 * Order + 1>& section,
                                  array<P, 2 * Order>& past) {
    P y = P(section[0]) * x;
    for_each_index(static_count<2 * Order>{}, [&](int j) TENFOLD_ALWAYS_INLINE {
        const int k = j < Order ? Order - j : 3 * Order - j;
        y = simd::multiply_add(P(section[k]), past[k - 1], y);
        if (k == 1) past[0] = x;
        else if (k == Order + 1) past[Order] = y;
        else past[k - 1] = past[k - 2];
    });
    return y;
}

/// Takes samples through one section in place, with its past in registers.
template <int Order, class P, class T>
[[gnu::noinline]] TENFOLD_FLAT void filter_in_registers(P* samples, index_t count, const T* section,
                                                        P* past) {
    constexpr static_count<2 * Order> states;
    array<T, states + 1> coefficients;
    array<P, states> held;
    std::copy_n(section, states + 1, coefficients.begin());
    for_each_index(states, [&](int k) TENFOLD_ALWAYS_INLINE { held[k] = past[k]; });
    for (P& x : std::span(samples, samples + count))
        x = quick_filter_step<Order>(P(x), coefficients, held);
    for_each_index(states, [&](int k) TENFOLD_ALWAYS_INLINE { past[k] = held[k]; });
}

template <class P, class T>
void filter_stretch(const filter_routine<T>& r, P* samples, index_t count, const T* table,
                    P* past) {
    static constexpr auto by_order = []<int... Ks>(std::integer_sequence<int, Ks...>) {
        return std::array{filter_in_registers<Ks + 1, P, T>...};
    }(std::make_integer_sequence<int, is_complex<T> ? 2 : 8>{});
    for (int s = 0; s < r.sections; ++s, table += r.states() + 1, past += r.states()) {
        if (r.order <= std::ssize(by_order))
            by_order.data()[r.order - 1](samples, count, table, past);
        else
            for (P& x : std::span(samples, samples + count))
                x = filter_step(P(x), table, past, r.order);
    }
}

/// Lines go side by side through a buffer, a stretch at a time.
template <class Width, class T>
void filter_lines(const filter_routine<T>& r, const transform_call& call, share part) {
    using P = typename Width::template of<T>;
    constexpr index_t lanes = Width::lanes, stretch = packed_bytes / sizeof(P);
    const line_layout layout(call);
    const line_layout::side &in = layout.input, &out = layout.output;
    // Where the lines cross the memory's order, several packs of them take turns.
    const index_t packs =
        magnitude(in.step) > lanes
            ? std::clamp<index_t>(layout.lines.size / lanes / 2, 1, shortest_chain)
            : 1;
    const index_t states = r.states() * r.sections;
    stack_arena<2 * packed_bytes> memory;
    P *const samples = memory.take<P>(stretch), *const past = memory.take<P>(packs * states);
    const line_buffer buffer{samples, lanes > 1 ? lanes : stretch, lanes > 1};
    for_each_line_group(layout, packs * lanes, part, [&](line_range group) {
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

/// Takes one line through second-order sections that each have a lane. A section is some samples
/// behind the one before it, so that it never waits for it (2 times with four).
template <class P, class T>
[[gnu::noinline]] TENFOLD_FLAT void filter_in_step(const T* from, index_t from_step, T* to,
                                                   index_t to_step, index_t length, const T* table,
                                                   int sections) {
    constexpr index_t lag = 8;
    array<P, 5> coefficients;
    array<P, 4> past;
    for_each_index(static_count<5>{}, [&](int k) TENFOLD_ALWAYS_INLINE {
        array<T, P::lanes> each{};
        for (int s = 0; s < sections; ++s) each[s] = table[5 * s + k];
        coefficients[k] = P::load(each.begin());
        past[k % 4] = P(0);
    });
    alignas(P) array<array<T, P::lanes>, lag> results{};
    const index_t delay = (sections - 1) * lag;
    for (index_t t = 0; t < length + delay; ++t) {
        T* const row = results[t & (lag - 1)].begin();
        P x = simd::shifted_in(t < length ? from[t * from_step] : 0, P::load(row));
        quick_filter_step<2>(x, coefficients, past).store(row);
        if (t >= delay) to[(t - delay) * to_step] = row[sections - 1];
    }
}

template <class P, class T>
void filter_sections(const filter_routine<T>& r, const transform_call& call, share part) {
    const line_layout layout(call);
    const line_layout::side &in = layout.input, &out = layout.output;
    for_each_line_group(layout, 1, part, [&](line_range line) {
        const T* const from =
            call.inputs[0].as<const T>() + layout.lines.offset_in(in.of, line.first);
        T* const to = call.output.as<T>() + layout.lines.offset_in(out.of, line.first);
        for (int s = 0; s < r.sections; s += P::lanes)
            filter_in_step<P>(s == 0 ? from : to, s == 0 ? in.step : out.step, to, out.step,
                              in.length, call.inputs[1].as<const T>() + 5 * s,
                              least(r.sections - s, P::lanes));
    });
}

} // namespace cpu

template <class T> struct transform_library<cpu::backend, filter_routine<T>> {
    static_assert(std::is_trivially_copyable_v<T>, "tenfold: filters take real or complex numbers");

    static void run(const filter_routine<T>& r, const transform_call& call, cpu::share part) {
        using width = cpu::narrow_width_t<simd::code_over<T>>;
        if constexpr (std::floating_point<T> && width::lanes > 1) {
            if (r.lines_at_once > 1) return cpu::filter_lines<width>(r, call, part);
            if (r.sections > 1)
                return cpu::filter_sections<typename width::template of<T>>(r, call, part);
        }
        cpu::filter_lines<simd::one_lane>(r, call, part);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
