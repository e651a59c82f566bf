// Runs a formula in a loop that is compiled into its caller, which cannot be FLAT. g++ would leave
// a long formula out of line, and call it at each step (5 times). So its tree is forced inline, and
// each load and op is flattened alone. A kernel cannot do the same: FLAT stops at forced inlining.
#pragma once

#include <tenfold/cpu/kernels/lanes.hpp>
#include <tenfold/plan/program.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// What `formula.run<First>(lanes)` gives.
template <int First = 0, class Formula, class Lanes>
TENFOLD_FLAT TENFOLD_FUSED auto inline_value(const Formula& formula, const Lanes& lanes) {
    return formula.template run<First>(lanes);
}

/// As `lanes_at::read`, which would not be inlined in a large caller.
template <int First = 0, class Read, class Width, bool Partial>
    requires std::derived_from<Read, read<typename Read::type>>
TENFOLD_INLINE auto inline_value(const Read&, const lanes_at<Width, Partial>& lanes) {
    using T = typename Read::type;
    const stream& from = lanes.inputs[First];
    const T* const row =
        static_cast<const T*>(from.data) + lanes.row * from.pitch + lanes.plane * from.plane_pitch;
    if constexpr (Width::lanes == 1) {
        return row[lanes.column * from.step];
    } else {
        if (__builtin_expect(from.step == 0, Read::holds.reduces)) return lanes.splat(*row);
        if (Partial && lanes.live != Width::lanes)
            return Width::load(row + lanes.column, lanes.live);
        return Width::load(row + lanes.column);
    }
}

/// It takes no address of the loop's streams, which can then stay in registers.
template <class Lanes, class F, class... Ps>
TENFOLD_FLAT TENFOLD_FUSED auto call_flat(int live, const F& f, const Ps&... args) {
    return Lanes{nullptr, 0, 0, live}.call(f, args...);
}

/// Ops on complex packs are too long to be inlined, and are better off in one call (1.4 times).
template <int First = 0, class T, class F, int... Is, class... Args, class Lanes>
    requires((!is_complex<T> || Lanes::width::lanes == 1) && !fills_outside<F> &&
             !std::same_as<F, hoistable_fn>)
TENFOLD_INLINE auto
inline_value(const indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>& c,
             const Lanes& lanes) {
    using call_type = std::remove_cvref_t<decltype(c)>;
    return call_flat<Lanes>(
        lanes.live, c.function,
        inline_value<First + call_type::template operands_before<Is>>(slot<Is>(c.args), lanes)...);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
