// A stage that sums the products of two operands, seen as a batch of matrix products.
#pragma once

#include <tenfold/plan/passes.hpp>
#include <tenfold/plan/program.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A matrix in memory.
template <class T> struct matrix_ref {
    const T* data;
    index_t rows, columns, pitch, step;

    bool is_row_major() const {
        return (step == 1 || columns == 1) && (pitch >= columns || rows == 1);
    }
    matrix_ref transposed() const { return {data, columns, rows, step, pitch}; }
    matrix_ref columns_between(index_t begin, index_t end) const {
        return {data + begin * step, rows, end - begin, pitch, step};
    }
    friend bool operator==(const matrix_ref&, const matrix_ref&) = default;
    bool suits_blas() const { return is_row_major() || transposed().is_row_major(); }
};

/// Threads need no more panels than this of a batch of products, and none with fewer terms.
inline constexpr index_t enough_panels = 64, panel_terms = 1 << 20;

/// The operands of a product, in the order of a stage's.
enum role : int { left_factor, right_factor, product_result };

/// Axes that together are one index of a matrix product, innermost first.
struct joint_index {
    struct loop {
        index_t extent;
        dims<3> stride; ///< by role
    };
    array<loop, max_rank> loops;
    int count = 0;
    index_t size = 1;

    std::span<loop> all() { return {loops.begin(), loops.begin() + count}; }

    void add(const loop& next) {
        if (next.extent != 1) loops[count++] = next;
        size *= next.extent;
    }

    /// Puts the loops in the order in which one operand lies, and joins those that all continue.
    void follow(role leader) {
        for (int k = 1; k < count; ++k)
            for (int j = k; j > 0 && magnitude(loops[j].stride[leader]) <
                                         magnitude(loops[j - 1].stride[leader]);
                 --j)
                std::swap(loops[j], loops[j - 1]);
        int last = 0;
        for (int k = 1; k < count; ++k) {
            const auto continues = [&](role of) {
                return loops[k].stride[of] == loops[last].stride[of] * loops[last].extent;
            };
            if (continues(left_factor) && continues(right_factor) && continues(product_result))
                loops[last].extent *= loops[k].extent;
            else loops[++last] = loops[k];
        }
        count = least(count, last + 1);
    }

    /// The innermost loop, which is one of a single step if there is none.
    loop inner() const { return count > 0 ? loops[0] : loop{1, {}}; }

    /// The distance between an operand's elements, or 0 if they are not evenly spaced.
    index_t stride_in(role of) const {
        for (int k = 1; k < count; ++k)
            if (loops[k].stride[of] != loops[k - 1].stride[of] * loops[k - 1].extent) return 0;
        return inner().stride[of];
    }

    index_t offset_in(role of, index_t number) const {
        index_t offset = 0;
        for (int k = 0; k + 1 < count; number /= loops[k++].extent)
            offset += number % loops[k].extent * loops[k].stride[of];
        return count > 0 ? offset + number * loops[count - 1].stride[of] : 0;
    }
};

/// One operand's part in each product of a batch.
struct indexed_matrix {
    const joint_index *rows, *columns;
    role of;

    indexed_matrix transposed() const { return {columns, rows, of}; }
    /// It does not suit BLAS if the elements are not evenly spaced.
    template <class T = void> matrix_ref<T> at(const T* data = nullptr) const {
        return {data, rows->size, columns->size, rows->stride_in(of), columns->stride_in(of)};
    }
    /// Whether neighbours in memory are in one row, rather than in one column.
    bool runs_along_rows() const {
        const joint_index::loop along = columns->inner(), down = rows->inner();
        if (along.extent == 1 || down.extent == 1) return down.extent == 1;
        const index_t step = magnitude(along.stride[of]), pitch = magnitude(down.stride[of]);
        return step == pitch ? along.extent >= down.extent : step < pitch;
    }
};

/// result[batch, row, column] = the sum over depth of left[batch, row, depth] times
/// right[batch, depth, column].
struct product_layout {
    joint_index batch, rows, columns, depth;

    product_layout() {} // NOLINT(modernize-use-equals-default): it leaves the loops uninitialised

    product_layout(const stage& s, const loop_dims& extents) {
        for (int k = 0; k < s.rank; ++k) {
            // Empty factors may have no memory to step through.
            const auto stride = [&](role of) { return s.count == 0 ? 0 : s.first[of].stride[k]; };
            const joint_index::loop axis{
                extents[k], {stride(left_factor), stride(right_factor), s.output().stride[k]}};
            if (contains(s.reduced, k)) depth.add(axis);
            else keep(axis);
        }
        arrange();
    }

    using member = joint_index product_layout::*;

    /// Where an axis of the result belongs, by the factors' strides along it.
    static member index_for(index_t left, index_t right) {
        return right == 0  ? &product_layout::rows
               : left == 0 ? &product_layout::columns
                           : &product_layout::batch;
    }

    /// Adds an axis of the result.
    void keep(const joint_index::loop& axis) {
        (this->*index_for(axis.stride[left_factor], axis.stride[right_factor])).add(axis);
    }

    /// Comes after the last axis. Where two operands disagree, the smaller is the one to be copied.
    void arrange() {
        if (!has_results()) return;
        rows.follow(depth.size > columns.size ? left_factor : product_result);
        columns.follow(depth.size > rows.size ? right_factor : product_result);
        depth.follow(rows.size > columns.size ? left_factor : right_factor);
        even_out(rows, left_factor);
        even_out(columns, right_factor);
        batch.follow(product_result);
    }

    indexed_matrix left() const { return {&rows, &depth, left_factor}; }
    indexed_matrix right() const { return {&depth, &columns, right_factor}; }
    indexed_matrix result() const { return {&rows, &columns, product_result}; }
    bool has_results() const { return batch.size > 0 && rows.size > 0 && columns.size > 0; }

  private:
    /// Moves outer loops to the batch where that spares copies, and leaves products of some size.
    void even_out(joint_index& index, role factor) {
        constexpr index_t worth_a_call = 16, worth_a_packing = 256, long_depth = 256;
        while (index.count > 1 &&
               (index.stride_in(factor) == 0 || index.stride_in(product_result) == 0)) {
            const joint_index::loop outer = index.loops[index.count - 1];
            // Beside a long sum for each element, a copy of the result alone costs next to nothing.
            const bool spares_all = index.count == 2 && depth.stride_in(factor) != 0 &&
                                    (index.stride_in(factor) == 0 || depth.size < long_depth);
            if (index.size / outer.extent < (spares_all ? worth_a_call : worth_a_packing)) return;
            batch.add(outer);
            index.size /= outer.extent;
            --index.count;
        }
    }
};

/// The type in memory of a factor, which may be converted as it is read.
template <class Formula> struct factor_element : std::type_identity<typename Formula::type> {};
template <class T, class Is, class Read>
struct factor_element<indexed_call<T, cast_fn<T>, Is, Read>> : factor_element<Read> {};

} // namespace tenfold::detail::inline TENFOLD_ABI
