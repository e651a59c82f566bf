// Starts one stage of the light way: in the caller if it is a vector or is static, else by a call.
#pragma once

#include <tenfold/cpu/kernels/table.hpp>
#include <tenfold/cpu/light/vector.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <int Rank> TENFOLD_INLINE void copy_operand(light_operand& to, const light_operand& from) {
    to.data = from.data, to.element = from.element, to.stage = from.stage;
    for_each_index(static_count<Rank>{},
                   [&](int k) TENFOLD_ALWAYS_INLINE { to.stride[k] = from.stride[k]; });
}

/// A stage while the compiler still sees its scalars, and which of its operands are the same.
template <class Stage, stage_form Form> class typed_stage {
    static constexpr bool is_map = Stage::kind == stage_kind::map;
    static constexpr index_t lanes = narrow_width_t<Stage>::lanes;
    static constexpr int rank = Form.rank, inputs = decltype(Stage::formula)::operands;
    /// A slow op has other bits on single values, and is not worth compiling again.
    static constexpr bool has_small_kernel = !decltype(Stage::formula)::holds.slow;
    static constexpr bool is_vector =
        has_small_kernel && rank <= 1 && (is_map || (Stage::reduces && Form.is_total));

    static constexpr light_info info = [] {
        light_info result{&kernels<Stage, Form.is_total, Form.short_row>,
                          nullptr,
                          nullptr,
                          {},
                          rank,
                          inputs,
                          sizeof(Stage)};
        if constexpr (!is_map) result.shortest_along = shortest_row;
        if constexpr (Form.is_result)
            result.copier = backend::stage<map_stage<read<typename Stage::type>>, void>();
        // Where a vector runs in its caller, the kernel serves only for overlap.
        if constexpr (has_small_kernel && (!is_vector || (is_map && Form.is_result && rank > 0))) {
            result.small_kernel = small_kernel<Stage, !is_vector, Form.is_total>;
            result.shortest_along = is_map ? shortest_row : shortest_reduced_row;
            for (const direction way : {direction::scalar, direction::along, direction::across})
                result.small_elements[static_cast<int>(way)] =
                    way == direction::scalar || lanes == 1 ? small_steps
                    : !is_vector && has_small_lanes<Stage>(way)
                        ? least(2 * small_steps * lanes, packed_elements)
                        : few_elements;
        }
        return result;
    }();

  public:
    static constexpr bool runs_inline = is_vector || (has_small_kernel && Form.is_static);

    Stage code;
    array<light_operand, inputs + 1> operands;
    dims<rank> shape;
    axis_set reduced = 0;
    const char* name = nullptr;
    bool is_near_output = Form.is_result;

    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing would outlast a short stage
    TENFOLD_INLINE typed_stage(const Stage& lowered, const dims<rank>& loops)
        : code(lowered), shape(loops) {}

    /// Copies only what is set, which the original then need not keep in memory.
    TENFOLD_INLINE typed_stage(const typed_stage& s) : typed_stage(s.code, s.shape) {
        reduced = s.reduced, name = s.name;
        for_each_index(static_count<inputs + 1>{}, [&](int j) TENFOLD_ALWAYS_INLINE {
            copy_operand<most(rank, 1)>(operands[j], s.operands[j]);
        });
    }
    typed_stage& operator=(const typed_stage&) = delete;
    ~typed_stage() = default;

    TENFOLD_INLINE light_stage erased() {
        return {info, &code, operands.begin(), shape.begin(), reduced, name, is_near_output};
    }

    /// Returns whether it has run.
    TENFOLD_INLINE bool try_inline(const action& how) {
        if (!how.runs() || (is_map && !how.team.is_one(product(shape)))) return false;
        if constexpr (is_vector) {
            return try_vector<Form>(code, operands.begin(), product(shape),
                                    std::make_integer_sequence<int, inputs>{});
        } else {
            light_loops loops;
            loop_picker<!is_map, static_count<rank>, static_count<inputs>>(erased(), {}, {}, loops)
                .run();
            if (!loops.is_small || loops.outer != 0 ||
                may_overlap(erased(), static_count<rank>{}, static_count<inputs>{}))
                return false;
            // Else g++ warns of the lanes that a small tensor would overrun on paths that it never
            // takes.
            for_each_index(static_count<inputs + 1>{}, [&](int j) TENFOLD_ALWAYS_INLINE {
                const void* hidden = operands[j].data; // on a member, it would hide the strides too
                __asm__("" : "+r"(hidden));
                operands[j].data = hidden;
            });
            run_small<Stage, rank != 0, Form.is_total>(code, operands.begin(), loops);
            return true;
        }
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
