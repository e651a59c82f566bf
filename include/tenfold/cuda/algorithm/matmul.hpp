// The device's part of matmul, einsum and tensordot: products as calls to a column-major BLAS.
#pragma once

#include <tenfold/algorithm/matmul.hpp>
#include <tenfold/cuda/policy.hpp>
#include <tenfold/ops/einsum.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {
namespace gpu {

/// Column-major matrices that are `step` apart, each taken as it is or as its transpose.
template <class T> struct blas_operand {
    T* data;
    bool is_transposed;
    index_t leading, step;

    /// The transposes of such matrices.
    blas_operand(T* first, const matrix_ref<void>& m, index_t apart)
        : data(first), is_transposed(!m.is_row_major()),
          leading(is_transposed ? most(m.step, m.rows) : most(m.pitch, m.columns)), step(apart) {}
};

/// `count` products of an m x k and a k x n matrix. The results are not transposed.
template <class T> struct gemm_call {
    blas_operand<const T> a, b;
    blas_operand<T> out;
    index_t m, n, k, count;
};

/// The elements of one operand of a batch of products, where it lies and in a dense copy.
struct relayout {
    int rank = 0;
    index_t size = 1;
    array<radix, max_rank> extent{};
    dims<max_rank> stride{};

    /// Gives the operand the strides of the copy.
    void add(joint_index& index, role of, bool may_repeat) {
        for (joint_index::loop& each : index.all()) {
            if (may_repeat && each.stride[of] == 0) continue;
            extent[rank] = radix(each.extent);
            stride[rank++] = std::exchange(each.stride[of], size);
            size *= each.extent;
        }
    }

    TENFOLD_DEVICE index_t offset_of(index_t number) const {
        index_t offset = 0;
        TENFOLD_ROLLED
        for (int k = 0; k < rank; ++k) offset += extent[k].take_digit(number) * stride[k];
        return offset;
    }
};

template <class T> struct move_element {
    relayout places;
    const T* from; ///< null for zeros
    T* to;
    bool gathers;

    TENFOLD_DEVICE void operator()(index_t k) const {
        const index_t at = places.offset_of(k);
        to[gathers ? k : at] = from == nullptr ? T{} : from[gathers ? at : k];
    }
};

template <class T, device_runtime Runtime> class device_product {
  public:
    device_product(const Runtime& runtime, const product_layout& layout)
        : runtime_(runtime), layout_(layout) {}

    /// An operand that BLAS cannot take where it lies goes through a dense copy.
    void run(const T* a, const T* b, T* out) {
        if (!layout_.has_results()) return;
        if (layout_.depth.size == 0) return move({dense_result(), nullptr, out, false});
        const auto left = gathered(a, layout_.left(), layout_.rows, layout_.depth),
                   right = gathered(b, layout_.right(), layout_.depth, layout_.columns);
        if (suits_blas(layout_.result())) return multiply(a, b, out);
        const relayout places = dense_result();
        const temporary<T, Runtime> copy(runtime_, places.size);
        multiply(a, b, copy.data());
        move({places, copy.data(), out, false});
    }

  private:
    const Runtime& runtime_;
    product_layout layout_;

    bool suits_blas(const indexed_matrix& m) {
        for (const joint_index::loop& each : layout_.batch.all())
            if (each.stride[m.of] < 0) return false;
        return m.at().suits_blas();
    }

    relayout dense(role of, joint_index& outer, joint_index& inner) {
        relayout places;
        places.add(inner, of, false);
        places.add(outer, of, false);
        places.add(layout_.batch, of, true);
        return places;
    }
    relayout dense_result() { return dense(product_result, layout_.rows, layout_.columns); }

    void move(const move_element<T>& each) const {
        launch_for_each(runtime_, each.places.size, each);
    }

    /// If a factor needs a copy, `elements` then points to that.
    temporary<T, Runtime> gathered(const T*& elements, const indexed_matrix& m, joint_index& rows,
                                   joint_index& columns) {
        if (suits_blas(m)) return {runtime_, 0};
        const relayout places =
            m.runs_along_rows() ? dense(m.of, rows, columns) : dense(m.of, columns, rows);
        temporary<T, Runtime> copy(runtime_, places.size);
        move({places, std::exchange(elements, copy.data()), copy.data(), true});
        return copy;
    }

    /// The longest loop of the batch is one call. A row-major matrix is its transpose in
    /// column-major order, and (AB)' = B'A'.
    void multiply(const T* a, const T* b, T* out) {
        joint_index calls;
        joint_index::loop longest{1, {}};
        for (joint_index::loop each : layout_.batch.all()) {
            if (each.extent > longest.extent) std::swap(each, longest);
            calls.add(each);
        }
        indexed_matrix first = layout_.right(), second = layout_.left(), result = layout_.result();
        if (!result.at().is_row_major()) {
            second = std::exchange(first, second.transposed()).transposed();
            result = result.transposed();
            std::swap(a, b);
        }
        for (index_t k = 0; k < calls.size; ++k) {
            const auto operand = [&]<class E>(E* elements, const indexed_matrix& m) {
                return blas_operand<E>(elements + calls.offset_in(m.of, k), m.at(),
                                       longest.stride[m.of]);
            };
            gemm(runtime_, gemm_call<T>{operand(b, first), operand(a, second), operand(out, result),
                                        result.columns->size, result.rows->size, layout_.depth.size,
                                        longest.extent});
        }
    }
};

} // namespace gpu

template <gpu::device_runtime Runtime> struct matrix_products<gpu::policy<Runtime>> {
    template <class T> static constexpr bool takes = simd::one_of<T, float, double>;

    template <index_t, class T>
    static void multiply(const gpu::policy<Runtime>& on, const product_layout& layout, const T* a,
                         const T* b, T* out) {
        gpu::device_product<T, Runtime>(on.runtime, layout).run(a, b, out);
    }
};

template <gpu::device_runtime Runtime, product_stage Stage>
struct product_library<gpu::backend<Runtime>, Stage> {
    using T = typename Stage::type;
    static constexpr bool takes = matrix_products<gpu::policy<Runtime>>::template takes<T>;

    static void run(const gpu::schedule& p, int id, std::byte* scratch, const void* runtime) {
        const stage& s = p.g[id];
        const auto elements = [&](role of) {
            return reinterpret_cast<T*>(gpu::base_of(p.g, s.first[of], scratch)) +
                   s.first[of].offset;
        };
        gpu::device_product<T, Runtime>(*static_cast<const Runtime*>(runtime),
                                        product_layout(s, s.shape))
            .run(elements(left_factor), elements(right_factor), elements(product_result));
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
