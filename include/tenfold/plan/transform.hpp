// What the routine of a transform is given, on any back end.
#pragma once

#include <tenfold/plan/product.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// An operand of a transform. Its axes are numbered from the last, as in a graph.
struct transform_operand {
    const void* first;
    const index_t *extent, *stride;

    template <class T> T* as() const { return static_cast<T*>(const_cast<void*>(first)); }
};

inline constexpr int most_transform_inputs = 3;

/// A box of a transform. The first input and the output begin at its corner.
struct transform_call {
    int rank;
    axis_set whole;
    const index_t* origin;
    transform_operand output;
    array<transform_operand, most_transform_inputs> inputs;

    /// `base_of(operand)` is where an operand has position 0, and `start_of` its first position.
    template <std::invocable<const operand&> BaseOf, std::invocable<const operand&> StartOf>
    static transform_call of(const stage& s, const loop_dims& corner, const loop_dims& shape,
                             BaseOf base_of, StartOf start_of) {
        const auto given = [&](const operand& o, const loop_dims& extents) {
            return transform_operand{base_of(o) + start_of(o) * o.element->size, extents.begin(),
                                     o.stride.begin()};
        };
        transform_call call{s.rank, s.reduced, corner.begin(), given(s.output(), shape), {}};
        for (int j = 0; j < s.input_count; ++j)
            call.inputs[j] = given(s.first[j], *s.first[j].extents);
        return call;
    }
};

/// The lines of a call, which are numbered in the order in which the input lies.
struct line_layout {
    /// The lines of the first input or of the output.
    struct side {
        role of;
        index_t length, step;
    };

    joint_index lines;
    side input{left_factor, 1, 0}, output{product_result, 1, 0};

    explicit line_layout(const transform_call& call) {
        const transform_operand &from = call.inputs[0], &to = call.output;
        for (int k = 0; k < call.rank; ++k) {
            if (contains(call.whole, k)) {
                input = {left_factor, from.extent[k], from.stride[k]};
                output = {product_result, to.extent[k], to.stride[k]};
            } else {
                lines.add({to.extent[k], {from.stride[k], 0, to.stride[k]}});
            }
        }
        lines.follow(left_factor);
    }
};

/// A back end's `run` for a routine.
template <class Backend, class Routine> struct transform_library {
    static_assert(never<Routine>,
                  "tenfold: transforms and filters need <tenfold/fft.hpp> or <tenfold/signal.hpp> "
                  "on the host, and <tenfold/cufft.hpp> on the device");
    static void run(const Routine&, const transform_call&, const auto&) {}
};

} // namespace tenfold::detail::inline TENFOLD_ABI
