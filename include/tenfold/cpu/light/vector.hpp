// Runs a stage with one loop in its caller, where the compiler knows most of its strides.
#pragma once

#include <tenfold/cpu/kernels/small.hpp>
#include <tenfold/cpu/light/loops.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Whether an ascending loop writes to an input before it has read there. Unlike other kernels, it
/// allows an input that keeps pace with the output to lie ahead of it.
TENFOLD_INLINE bool overtakes(const light_operand& output, const light_operand& input,
                              index_t size) {
    if (input.stride[0] == output.stride[0] && output.stride[0] >= 0 &&
        input.element->size == output.element->size) {
        const index_t lag = address_of(output.data) - address_of(input.data);
        return lag > 0 && lag < ((size - 1) * output.stride[0] + 1) * output.element->size;
    }
    return reads_too_late(input, output, reach(output, static_count<1>{}, &size), static_count<1>{},
                          &size, true);
}

/// The stride that lanes would take an input to have. A broadcast that the compiler does not
/// foresee would cost a map a branch at each load. A reduction's bits must not depend on that.
template <bool IsMap> TENFOLD_INLINE index_t stride_of_lanes(const light_operand& input) {
    const index_t stride = input.stride[0];
    return (!IsMap || __builtin_constant_p(stride) != 0) && stride == 0 ? 0 : 1;
}

/// Returns false if the output is in the way.
template <stage_form Form, class Stage, int... Js>
TENFOLD_INLINE bool try_vector_loop(const Stage& code, const light_operand* operands, index_t size,
                                    direction way, std::integer_sequence<int, Js...>) {
    if constexpr (Form.is_result && Stage::kind == stage_kind::map && Form.rank > 0) {
        const light_operand& output = operands[sizeof...(Js)];
        if ((output.stride[0] == 0 && size > 1) || (overtakes(output, operands[Js], size) || ...))
            [[unlikely]]
            return false;
    }
    run_small<Stage, Form.rank != 0, Form.is_total>(code, operands, {{size, 1, 1}, {}, way});
    return true;
}

/// Returns whether it has run. The large kernel takes a long vector, but for a map that is aligned
/// already.
template <stage_form Form, class Stage, int... Js>
TENFOLD_INLINE bool try_vector(const Stage& code, light_operand* operands, index_t size,
                               std::integer_sequence<int, Js...> inputs) {
    constexpr bool is_map = Stage::kind == stage_kind::map;
    constexpr index_t lanes = narrow_width_t<Stage>::lanes;
    constexpr index_t shortest =
        is_map ? most(lanes <= few_lanes ? lanes : 0, shortest_row) : shortest_reduced_row;
    const light_operand& output = operands[sizeof...(Js)];
    const auto is_contiguous = [&]() TENFOLD_ALWAYS_INLINE {
        return ((operands[Js].stride[0] == stride_of_lanes<is_map>(operands[Js])) && ...) &&
               (!is_map || output.stride[0] == 1);
    };
    if (has_small_lanes<Stage>(direction::along) && size >= shortest && is_contiguous()) {
        if (size > aligned_columns &&
            (!is_map || size > light_elements || address_of(output.data) % simd::cache_line != 0))
            [[unlikely]]
            return false;
        // This shows the compiler what has been tested.
        ((operands[Js].stride[0] = stride_of_lanes<is_map>(operands[Js])), ...);
        return try_vector_loop<Form>(code, operands, size, direction::along, inputs);
    }
    if (size > few_elements && (size > small_steps || is_contiguous())) [[unlikely]]
        return false;
    if (size == 0) [[unlikely]] {
        if constexpr (!is_map)
            *static_cast<typename Stage::type*>(const_cast<void*>(output.data)) =
                code.reducer.finish(empty_state(code.reducer), 0);
        return true;
    }
    return try_vector_loop<Form>(code, operands, size, direction::scalar, inputs);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
