// Where a kernel finds the lines of a transform.
#pragma once

#include <tenfold/cuda/algorithm/matmul.hpp>
#include <tenfold/plan/transform.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <class T> struct device_lines {
    relayout starts;
    on_device_t<T>* first;
    index_t length, step;

    device_lines(line_layout layout, const line_layout::side& side, const transform_operand& o)
        : first(for_device(o.as<T>())), length(side.length), step(side.step) {
        starts.add(layout.lines, side.of, false);
    }

    TENFOLD_DEVICE on_device_t<T>& operator()(index_t line, index_t k) const {
        return first[starts.offset_of(line) + k * step];
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
