// A batch of matrix products on the host, cut into panels that threads can take. One thread takes
// the same panels, so the bits do not depend on the policy.
#pragma once

#include <tenfold/cpu/stage_kernels.hpp>
#include <tenfold/interop/eigen_call.hpp>
#include <tenfold/products/copies.hpp>
#include <tenfold/products/gemm.hpp>
#include <tenfold/products/thin.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A factor of a product of type T, with its own element type erased.
template <class T> struct host_factor {
    indexed_matrix layout;
    const void* data;
    index_t element_size;
    bool is_converted;
    cpu::thin_kernel<T> thin; ///< for it as the right factor, or null
    matrix_ref<T> (*gather)(const void*, const matrix_section&, bool, section_buffer<T>&);

    template <class From>
    host_factor(const indexed_matrix& of, const From* elements)
        : layout(of), data(elements), element_size(sizeof(From)),
          is_converted(!std::same_as<From, T>), thin(cpu::thin_kernel_for<T, From>),
          gather(gather_section<T, From>) {}

    const void* at(index_t offset) const { return cpu::advanced(data, offset * element_size); }
};

/// The kernels are null if the product is known to be thin.
template <class T> struct host_product {
    const product_layout& layout;
    host_factor<T> left, right;
    T* out;
    eigen_kernels<T> eigen;
};

template <class T> class product_panels {
  public:
    explicit product_panels(const host_product<T>& given)
        : batch_(given.layout.batch), left_(given.left), right_(given.right),
          result_(given.layout.result()), out_(given.out), eigen_(given.eigen) {
        if (!given.layout.has_results()) return;
        if (!result_.runs_along_rows()) transpose();
        is_thin_ =
            cpu::has_thin_kernel<T> && depth() > 0 && least(rows(), columns()) <= cpu::thin_side;
        if (is_thin_ && columns() < rows() &&
            (columns() < narrow_side || !left_.layout.runs_along_rows()))
            transpose();
        a_ = left_.layout.at();
        b_ = right_.layout.at();
        c_ = result_.at();
        reads_right_ =
            (is_thin_ ? right_.thin != nullptr : !right_.is_converted) && b_.suits_blas();
        takes_dots_ =
            is_thin_ && !(reads_right_ ? cpu::adds_rows_of(b_) : right_.layout.runs_along_rows());
        if (takes_dots_ && repays_transposing()) takes_dots_ = reads_right_ = false;
        reads_left_ = !left_.is_converted && (takes_dots_ ? a_.is_row_major() : a_.suits_blas());
        is_symmetric_ = !is_thin_ && reads_left_ && reads_right_ && c_.is_row_major() &&
                        rows() > cpu::thin_side && left_.data == right_.data &&
                        a_.transposed() == b_ && are_batched_alike();
        cuts_rows_ = rows() >= columns();
        length_ = is_thin_ ? (cuts_rows_ ? thin_rows : thin_columns) : library_length();
        each_ = divide_up(side(), length_);
    }

    index_t count() const { return batch_.size * each_; }

    void run(index_t begin, index_t end) const {
        if (is_thin_ && each_ == 1 && reads_left_ && reads_right_ && c_.is_row_major())
            return run_in_place(begin, end);
        if (is_thin_) return run_panels(begin, end);
        run_eigen(static_cast<double>(rows() + columns()) * static_cast<double>(depth()) *
                      sizeof(T),
                  [&] { run_panels(begin, end); });
    }

  private:
    static constexpr cpu::thin_kernel<T> own_kernel = cpu::thin_kernel_for<T, T>;
    /// With under `narrow_side` columns, lanes would be idle along them.
    static constexpr index_t narrow_side = 16, short_depth = 128;
    static constexpr index_t thin_rows = 96, thin_columns = 64, thin_panels_at_once = 64;

    struct buffers {
        section_buffer<T> left, right, result;
        /// The copy of the factor that is not cut, and where that is from.
        matrix_ref<T> whole{};
        const void* whole_of = nullptr;
    };

    const joint_index& batch_;
    host_factor<T> left_, right_;
    indexed_matrix result_;
    T* out_;
    eigen_kernels<T> eigen_;
    matrix_ref<void> a_{}, b_{}, c_{};
    bool is_thin_ = false, takes_dots_ = false, is_symmetric_ = false, cuts_rows_ = false;
    bool reads_left_ = false, reads_right_ = false; ///< where they lie
    index_t length_ = 1, each_ = 0;                 ///< of a panel, and the panels of one product

    index_t rows() const { return result_.rows->size; }
    index_t columns() const { return result_.columns->size; }
    index_t depth() const { return left_.layout.columns->size; }
    index_t side() const { return cuts_rows_ ? rows() : columns(); }

    /// (AB)' = B'A'.
    void transpose() {
        std::swap(left_, right_);
        for (indexed_matrix* each : {&left_.layout, &right_.layout, &result_})
            *each = each->transposed();
    }

    /// Each dot product ends with a sum across its lanes. For short ones, those outweigh a copy of
    /// the right factor that runs along its rows. A factor that is copied anyway may as well be
    /// turned.
    bool repays_transposing() const {
        return !right_.is_converted && columns() >= narrow_side &&
               (depth() <= short_depth || !reads_right_) && 4 * rows() >= most(depth(), 32);
    }

    bool are_batched_alike() const {
        for (int k = 0; k < batch_.count; ++k)
            if (batch_.loops[k].stride[left_factor] != batch_.loops[k].stride[right_factor])
                return false;
        return true;
    }

    /// Each panel packs the other factor again, which takes as long as a dozen of its own lines.
    index_t library_length() const {
        // Beside a vector nothing is packed, but memory is read fastest in long runs.
        const bool is_long_run =
            rows() == 1 ? b_.is_row_major() : columns() == 1 && !a_.is_row_major();
        const index_t shortest = is_long_run ? 2048 : is_symmetric_ ? 128 : 256;
        const index_t products = least(rows() * columns(), INT32_MAX) * least(depth(), INT32_MAX);
        index_t wanted = least(side() / shortest, products / panel_terms);
        if (wanted > 4 && !is_symmetric_) wanted = most(wanted / 2, 4); // enough for a few threads
        if (cuts_rows_ ? reads_left_ : reads_right_) // else small copies matter more
            wanted = least(wanted, enough_panels / batch_.size);
        if (wanted < 2) return side();
        const auto even = static_cast<index_t>(std::bit_floor(static_cast<std::uint64_t>(wanted)));
        return round_up(divide_up(side(), even), 16);
    }

    /// A section of a factor where it lies, or else in a buffer.
    matrix_ref<T> section_of(bool is_left, index_t number, index_span down, index_span along,
                             buffers& memory) const {
        const host_factor<T>& factor = is_left ? left_ : right_;
        const index_t offset = batch_.offset_in(factor.layout.of, number);
        if (is_left ? reads_left_ : reads_right_) {
            const matrix_ref<void>& m = is_left ? a_ : b_;
            return {static_cast<const T*>(
                        factor.at(offset + down.begin * m.pitch + along.begin * m.step)),
                    down.count, along.count, m.pitch, m.step};
        }
        const bool is_whole = is_left != cuts_rows_;
        const void* const from = factor.at(offset);
        if (is_whole && memory.whole.data != nullptr && memory.whole_of == from)
            return memory.whole;
        const matrix_ref<T> copy =
            factor.gather(from, {factor.layout, down, along},
                          (is_thin_ && is_left == takes_dots_) || factor.layout.runs_along_rows(),
                          is_left ? memory.left : memory.right);
        if (is_whole) {
            memory.whole = copy;
            memory.whole_of = from;
        }
        return copy;
    }

    void run_panels(index_t begin, index_t end) const {
        buffers memory;
        while (begin < end) {
            const index_t panel = each_ == 1 ? 0 : begin % each_;
            // No bit depends on where a thin product's columns are cut, and long rows stream best.
            const index_t taken =
                is_thin_ && !cuts_rows_ && reads_right_
                    ? least(least(end - begin, each_ - panel), thin_panels_at_once)
                    : 1;
            const index_t first = panel * length_;
            multiply(each_ == 1 ? begin : begin / each_,
                     {first, least(taken * length_, side() - first)}, memory);
            begin += taken;
        }
    }

    void multiply(index_t number, index_span panel, buffers& memory) const {
        const index_span down = cuts_rows_ ? panel : index_span{0, rows()},
                         along = cuts_rows_ ? index_span{0, columns()} : panel, deep{0, depth()};
        const matrix_ref<T> a = section_of(true, number, down, deep, memory),
                            b = section_of(false, number, deep, along, memory);
        const auto write = [&](T* to, index_t pitch) {
            if (!is_thin_) return eigen_.multiply(a, b, to, pitch);
            (reads_right_ ? right_.thin : own_kernel)(
                {a, {b.data, b.rows, b.columns, b.pitch, b.step}, to, pitch, columns()});
        };
        T* const out = out_ + batch_.offset_in(product_result, number);
        if (is_symmetric_) return multiply_by_transpose(a, b, panel, out);
        if (c_.is_row_major())
            return write(out + (down.begin * c_.pitch + along.begin), most(c_.pitch, columns()));
        const matrix_section part{result_, down, along};
        const matrix_ref<T> copy = memory.result.shaped_like(part, true);
        write(memory.result.data(), copy.pitch);
        scatter_section(copy, part, out);
    }

    /// Small products take as long to find as to compute, so those that need no copy are reached by
    /// steps.
    void run_in_place(index_t begin, index_t end) const {
        const auto [extent, stride] = batch_.inner();
        const role of_a = left_.layout.of, of_b = right_.layout.of;
        cpu::thin_product<T> next{left_.layout.template at<T>(), b_, nullptr,
                                  most(c_.pitch, columns()), columns()};
        while (begin < end) {
            index_t a = batch_.offset_in(of_a, begin), b = batch_.offset_in(of_b, begin),
                    c = batch_.offset_in(product_result, begin);
            for (const index_t stop = least(end, begin - begin % extent + extent); begin < stop;
                 ++begin) {
                next.left.data =
                    static_cast<const T*>(left_.at(std::exchange(a, a + stride[of_a])));
                next.right.data = right_.at(std::exchange(b, b + stride[of_b]));
                next.out = out_ + std::exchange(c, c + stride[product_result]);
                right_.thin(next);
            }
        }
    }

    /// Computes some rows from the diagonal on, and mirrors them.
    void multiply_by_transpose(const matrix_ref<T>& a, const matrix_ref<T>& b, index_span panel,
                               T* out) const {
        const index_t begin = panel.begin, end = begin + panel.count, pitch = c_.pitch;
        eigen_.square(a, out + begin * pitch + begin, pitch);
        if (end < side())
            eigen_.multiply(a, b.columns_between(end, side()), out + begin * pitch + end, pitch);
        for (index_t row = begin + 1; row < side(); ++row)
            for (index_t column = begin; column < least(row, end); ++column)
                out[row * pitch + column] = out[column * pitch + row];
    }
};

template <class T> void multiply_share(const host_product<T>& product, cpu::share part) {
    const product_panels<T> panels(product);
    panels.run(panels.count() * part.begin / part.count, panels.count() * part.end / part.count);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
