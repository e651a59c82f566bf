// Copies of the parts of a product's operands that a kernel cannot take where they lie.
#pragma once

#include <tenfold/cpu/elements.hpp>
#include <tenfold/cpu/tuning.hpp>
#include <tenfold/plan/product.hpp>

#include <memory>
#include <vector>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Some rows or columns.
struct index_span {
    index_t begin, count;
};

/// A rectangle of an operand.
struct matrix_section {
    indexed_matrix whole;
    index_span rows, columns;

    matrix_section transposed() const { return {whole.transposed(), columns, rows}; }

    /// Calls f(an element's offset in the operand, that in a copy with these strides).
    template <std::invocable<index_t, index_t> F>
    void for_each_element(index_t pitch, index_t step, F f) const {
        // Runs as short as those of a window are not worth following (2 times).
        const bool follows_copy = step == 1 &&
                                  whole.rows->inner().extent <= cpu::shortest_reduced_row &&
                                  whole.columns->inner().extent >= cpu::short_run;
        const bool is_transposed = !whole.runs_along_rows() && !follows_copy;
        if (is_transposed) std::swap(pitch, step);
        matrix_section strip = is_transposed ? transposed() : *this;
        // Where the copy runs the other way, only a few of its lines are open at a time.
        const auto [begin, count] = strip.columns;
        const index_t width = step == 1 ? count : 8;
        for (index_t done = 0; done < count; done += width) {
            strip.columns = {begin + done, least(count - done, width)};
            strip.walk_rows(done * step, pitch, step, f);
        }
    }

  private:
    template <class F> void walk_rows(index_t first, index_t pitch, index_t step, F f) const {
        const auto [extent, strides] = whole.columns->inner();
        const index_t stride = strides[whole.of];
        std::vector<index_span> runs; // the same in each row, and found by division
        for (index_t done = 0; done < columns.count; done += runs.back().count) {
            const index_t column = columns.begin + done;
            runs.push_back({whole.columns->offset_in(whole.of, column),
                            least(extent - column % extent, columns.count - done)});
        }
        for (index_t r = 0; r < rows.count; ++r) {
            const index_t row = whole.rows->offset_in(whole.of, rows.begin + r);
            index_t copied = first + r * pitch;
            for (const auto [begin, count] : runs) {
                if (stride == 1 && step == 1)
                    for (index_t k = 0; k < count; ++k) f(row + begin + k, copied + k);
                else if (stride == 2 && step == 1)
                    for (index_t k = 0; k < count; ++k) f(row + begin + 2 * k, copied + k);
                else
                    for (index_t k = 0; k < count; ++k)
                        f(row + begin + k * stride, copied + k * step);
                copied += count * step;
            }
        }
    }
};

/// Memory for such copies, which is taken only if one is made.
template <class T> class section_buffer {
  public:
    matrix_ref<T> shaped_like(const matrix_section& part, bool is_row_major) {
        const index_t rows = part.rows.count, columns = part.columns.count;
        if (rows * columns > size_) {
            check_shape("scratch", dims<2>{rows, columns}, sizeof(T));
            elements_ =
                std::make_unique_for_overwrite<T[]>(static_cast<std::size_t>(rows * columns));
            size_ = rows * columns;
        }
        return {data(), rows, columns, is_row_major ? columns : 1, is_row_major ? 1 : rows};
    }
    T* data() const { return elements_.get(); }

  private:
    std::unique_ptr<T[]> elements_;
    index_t size_ = 0;
};

/// Copies a section of elements of type From into a buffer.
template <class T, class From>
matrix_ref<T> gather_section(const void* data, const matrix_section& part, bool is_row_major,
                             section_buffer<T>& buffer) {
    const matrix_ref<T> copy = buffer.shaped_like(part, is_row_major);
    if constexpr (std::same_as<T, From>) {
        const matrix_section lines = is_row_major ? part : part.transposed();
        if (const matrix_ref<T> all = lines.whole.at(static_cast<const T*>(data));
            all.pitch != 0 && all.step != 0 && copy.rows * copy.columns > 0) {
            cpu::pack(
                cpu::routines<cpu::movable_t<T>>, buffer.data(),
                all.data + (lines.rows.begin * all.pitch + lines.columns.begin * all.step),
                {lines.rows.count, lines.columns.count, all.pitch, all.step, lines.columns.count});
            return copy;
        }
    }
    part.for_each_element(copy.pitch, copy.step,
                          [from = static_cast<const From*>(data), to = buffer.data()](
                              index_t at, index_t k) { to[k] = simd::convert<T>(from[at]); });
    return copy;
}

template <class T>
void scatter_section(const matrix_ref<T>& copy, const matrix_section& part, T* to) {
    part.for_each_element(copy.pitch, copy.step,
                          [from = copy.data, to](index_t at, index_t k) { to[at] = from[k]; });
}

} // namespace tenfold::detail::inline TENFOLD_ABI
