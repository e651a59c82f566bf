// Writing through a mask. Only the selected elements are touched, so other threads may have the
// rest.
#pragma once

#include <tenfold/algorithm/nonzero.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

template <int Count, index_t Rank>
constexpr dims<Count> trailing(const array<index_t, Rank>& values) {
    return reduced_shape<Count>(values, axis_bit(Rank - Count) - 1);
}

/// A C++ scalar as it is, or the value of an expression.
template <execution_policy Policy, operand_like X>
auto settled([[maybe_unused]] const Policy& policy, const X& x) {
    if constexpr (expression<X>) return evaluated_aside(policy, x);
    else return x;
}

/// Calls f with each selected one of 64 places that are `step` apart. Single elements go in lanes
/// if they are many, and may then be copies.
template <bool AreSingle, class T, std::invocable<T*> F>
TENFOLD_INLINE void for_each_selected(T* first, index_t step, std::uint64_t bits, F f) {
    if (AreSingle && step == 1) {
        if (bits == UINT64_MAX) {
            for (int k = 0; k < 64; ++k) f(first + k);
            return;
        }
        if constexpr (AreSingle && simd::has_masked_moves<T>)
            if (std::popcount(bits) > cpu::sparse_flags) return simd::update_masked(first, bits, f);
    }
    for (; bits != 0; bits &= bits - 1) f(first + std::countr_zero(bits) * step);
}

/// Sets `slice = update(slice, operand)` for each slice of x under a mask of its leading axes. The
/// mask and the operand are evaluated before anything is written.
template <host_policy Policy, stored X, expression Mask, operand_like Operand, class Update>
void update_where(by_policy, const Policy& policy, const X& x, const Mask& mask,
                  const Operand& operand, Update update) {
    using T = value_t<X>;
    constexpr int axes = rank_v<Mask>, rest = rank_v<X> - axes, loops = most(axes, 1);
    using slice_extents = extents_for<trailing<rest>(extents_t<X>::statics)>;
    const auto flags = evaluated_aside(policy, mask);
    const auto value = settled(policy, operand);
    if (x.empty()) return;

    // Axes that continue each other become one, so that short rows still fill a word of flags.
    auto shape = filled<loops>(1);
    dims<loops> strides{};
    for (int k = axes - 1, last = k; k >= 0; --k) {
        if (shape[last] > 1 && strides_of(x)[k] != strides[last] * shape[last]) --last;
        if (shape[last] == 1) strides[last] = strides_of(x)[k];
        shape[last] *= shape_of(x)[k];
    }
    const slice_extents extents(trailing<rest>(shape_of(x)));
    // A single value is copied, so that it stays in a register whatever is stored.
    const auto held = [&] {
        if constexpr (operand_rank<Operand> == 0) return value;
        else return hold(value);
    }();
    const auto write = [=, steps = trailing<rest>(strides_of(x))](T* first) TENFOLD_ALWAYS_INLINE {
        const basic_view<T, slice_extents, host_memory> slice(first, extents, steps);
        tenfold::assign(slice, update(slice, held));
    };
    const index_t chunk = divide_up(1 << 14, product(extents.shape()));
    policy.for_each(divide_up(flags.size(), chunk), x.size(), [&](index_t part) {
        for_each_word(
            flags.data(), shape, part * chunk, least((part + 1) * chunk, flags.size()),
            [=, origin = target_of(x).first](const dims<loops>& index, std::uint64_t bits) {
                T* first = origin;
                for (int k = 0; k < loops; ++k) first += index[k] * strides[k];
                for_each_selected<rest == 0>(first, strides[loops - 1], bits, write);
            });
    });
}

} // namespace tenfold::detail::inline TENFOLD_ABI
