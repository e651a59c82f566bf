// The elementwise formulas of a tie run in one loop if their operands allow it, and share their
// repeats (4 times).
#pragma once

#include <tenfold/cpu/light/walk.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <node X>
inline constexpr bool is_one_map = may_be_light<X> && !is_stage(X::tag) && is_one_stage<X>;

/// Returns whether they do.
template <node Target, node X, node... Targets, node... Xs>
[[gnu::noinline]] bool try_one_loop(const action& how, const assignment<Target, X>& first,
                                    const assignment<Targets, Xs>&... rest) {
    return [&]<class... Ts, class... Ys>(const assignment<Ts, Ys>&... all) {
        using stage_type = tie_stage<formula_t<cuts_for<Ys>, Ys>...>;
        constexpr int rank = rank_v<Target>, outputs = sizeof...(Ys),
                      inputs = decltype(stage_type::formula)::operands;
        if (((shape_of(all.source) != shape_of(first.destination) ||
              shape_of(all.destination) != shape_of(first.destination)) ||
             ...) ||
            first.destination.empty() || !how.team.is_one(first.destination.size()))
            return false;

        stage_type code{{}, {{}, {{lower_formula<cuts_for<Ys>>(all.source)}...}}};
        array<light_operand, inputs + outputs> operands;
        light_walk<false, std::max({census_of<Ys>.rank...})> walk{{how}};
        light_operand* next = operands.begin();
        ((next = find_operands<cuts_for<Ys>>(walk, all.source, next)), ...);
        (walk.set_output(*next++, all.destination), ...);
        static constexpr stage_kernels kernels = [] {
            stage_kernels result{};
            result.lanes = narrow_width_t<stage_type>::lanes;
            result.along = tie_kernel<formula_t<cuts_for<Ys>, Ys>...>;
            return result;
        }();
        static constexpr light_info info{&kernels, nullptr, nullptr, {}, rank, inputs, 0};
        return try_one_loop(
            how, {info, &code, operands.begin(), shape_of(first.destination).begin(), 0, nullptr},
            outputs);
    }(first, rest...);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
