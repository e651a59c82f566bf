// The kernels of a matrix product with few rows. A library would first pack the other factor, which
// takes as long as a dozen rows do; these read it where it lies, and convert it as they load.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/plan/product.hpp>
#include <tenfold/simd/products.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Nothing is empty. The result is row-major. Either the right factor is too, or it is column-major
/// and the left one row-major.
template <class T> struct thin_product {
    matrix_ref<T> left;
    matrix_ref<void> right;
    T* out;
    index_t out_pitch;
    index_t full_columns; ///< of the product that this is a panel of
};

/// The strides alone say so, so that a last panel of one column rounds as the others do.
inline bool adds_rows_of(const matrix_ref<void>& right) {
    return right.step == 1 || (right.step == 0 && right.pitch != 1);
}

template <class T> using thin_kernel = void (*)(const thin_product<T>&);

/// The kernel for a right factor of type From, or null.
template <class T, class From> inline constexpr thin_kernel<T> thin_kernel_for = nullptr;

/// Up to so many rows or columns a product is thin.
inline constexpr index_t thin_side = 64;

template <class T> inline constexpr bool has_thin_kernel = false;

#ifdef TENFOLD_HAS_SIMD

template <class T, class From> class thin_multiplier : thin_product<T> {
  public:
    static void run(const thin_product<T>& given) {
        const thin_multiplier all{given};
        if (adds_rows_of(given.right)) all.add_rows();
        else all.take_dots();
    }

  private:
    using thin_product<T>::left, thin_product<T>::right, thin_product<T>::out,
        thin_product<T>::out_pitch;
    using values = simd::one_register<T>;
    using width = simd::register_width<T>;
    static constexpr int lanes = values::lanes;
    static constexpr bool is_roomy = simd::register_count >= 32;
    /// With that much more to do for each cache line, the processor looks too few of them ahead.
    static constexpr bool widens = sizeof(From) < sizeof(T);

    explicit thin_multiplier(const thin_product<T>& given) : thin_product<T>(given) {}

    const From* right_at(index_t k, index_t column) const {
        return static_cast<const From*>(right.data) + (k * right.pitch + column * right.step);
    }

    /// Calls f<Rows>(top) for blocks that cover the rows. The last may have spare ones, which
    /// repeat the last row.
    template <int Most, class F> TENFOLD_FUSED void for_row_blocks(F f) const {
        index_t top = 0;
        if constexpr (Most > 3)
            for (; top + 3 < left.rows; top += Most) f.template operator()<Most>(top);
        for (; top + 1 < left.rows; top += 3) f.template operator()<3>(top);
        if (top < left.rows) f.template operator()<1>(top);
    }

    // A row-major right factor: each of its rows is scaled, and added to those of the result.

    /// The rows that are read side by side: of long ones, only as many as the hardware follows.
    /// That matters the more, the less there is to compute on each.
    index_t rows_in_band() const {
        if (this->full_columns <= 128) return 128;
        return left.rows <= 3 ? 8 : left.rows <= 12 && this->full_columns >= 4096 ? 16 : 32;
    }

    void add_rows() const {
        constexpr int widest = is_roomy ? 4 : 2;
        const index_t band = rows_in_band();
        for (index_t from = 0; from < right.rows; from += band) {
            const index_t to = least(from + band, right.rows);
            index_t column = 0;
            const auto take = [&]<int Registers, bool Partial>() TENFOLD_FUSED_LAMBDA {
                for (; column + (Partial ? 1 : Registers * lanes) <= right.columns;
                     column += Registers * lanes)
                    for_row_blocks<6>([&]<int Rows>(index_t top) TENFOLD_FUSED_LAMBDA {
                        add_block<Rows, Registers, Partial>(top, column, from, to);
                    });
            };
            take.template operator()<widest, false>();
            take.template operator()<2, false>();
            take.template operator()<1, true>();
        }
    }

    template <int Rows, int Registers, bool Partial>
    [[gnu::noinline]] TENFOLD_FLAT void add_block(index_t top, index_t column, index_t from,
                                                  index_t to) const {
        const int live = Partial ? static_cast<int>(least(right.columns - column, lanes)) : lanes;
        const index_t rows = left.rows - top, pitch = right.pitch, step = left.step;
        const T* scales[std::size_t{Rows}];
        values sums[std::size_t{Rows}][std::size_t{Registers}];
        TENFOLD_UNROLL
        for (int r = 0; r < Rows; ++r) {
            scales[r] = left.data + (top + least(rows - 1, r)) * left.pitch;
            TENFOLD_UNROLL
            for (int v = 0; v < Registers; ++v) sums[r][v] = values(0);
        }
        const From* const first = right_at(0, column);
        constexpr index_t size = sizeof(From), bytes = Registers * lanes * size;
        // A block of few rows is over before memory answers, so it asks for the next band.
        const index_t ahead = Rows > 3 ? most(bytes, 256) : (to - from) * pitch * size;
        for (index_t k = from; k < to; ++k) {
            const From* const row = first + k * pitch;
            if constexpr (!Partial && (Rows > 3 || widens))
                simd::prefetch(address_of(row) + ahead, bytes);
            values terms[std::size_t{Registers}];
            TENFOLD_UNROLL
            for (int v = 0; v < Registers; ++v)
                terms[v] =
                    Partial ? simd::load_as<T>(row, live) : simd::load_as<T>(row + v * lanes);
            TENFOLD_UNROLL
            for (int r = 0; r < Rows; ++r) {
                values scale(scales[r][k * step]);
                TENFOLD_UNROLL
                for (int v = 0; v < Registers; ++v)
                    sums[r][v] = simd::multiply_add(scale, terms[v], sums[r][v]);
            }
        }
        T* const corner = out + (top * out_pitch + column);
        const index_t down = out_pitch;
        TENFOLD_UNROLL
        for (int r = 0; r < Rows; ++r) {
            if (r >= rows) continue;
            TENFOLD_UNROLL
            for (int v = 0; v < Registers; ++v) {
                T* const place = corner + (r * down + v * lanes);
                if (from > 0) sums[r][v] = sums[r][v] + width::load(place, live);
                width::store(place, sums[r][v], live);
            }
        }
    }

    // A column-major right factor: each result is the dot product of two contiguous vectors.

    void take_dots() const {
        constexpr int streams = 8, columns = 4;
        if (left.rows == 1 && right.columns >= streams) // more streams draw more from memory
            for (index_t column = 0; column < right.columns; column += streams)
                dot_block<1, streams>(0, column);
        else
            for (index_t column = 0; column < right.columns; column += columns)
                for_row_blocks<is_roomy ? 6 : 3>([&]<int Rows>(index_t top) TENFOLD_FUSED_LAMBDA {
                    dot_block<Rows, columns>(top, column);
                });
    }

    template <int Rows, int Columns>
    [[gnu::noinline]] TENFOLD_FLAT void dot_block(index_t top, index_t column) const {
        const index_t rows = left.rows - top, columns = right.columns - column, depth = right.rows,
                      next_block = Columns * right.step * index_t{sizeof(From)};
        const T* lefts[std::size_t{Rows}];
        const From* rights[std::size_t{Columns}];
        values sums[std::size_t{Rows * Columns}];
        TENFOLD_UNROLL
        for (int r = 0; r < Rows; ++r)
            lefts[r] = left.data + (top + least(rows - 1, r)) * left.pitch;
        TENFOLD_UNROLL
        for (int c = 0; c < Columns; ++c) rights[c] = right_at(0, column + least(columns - 1, c));
        TENFOLD_UNROLL
        for (int k = 0; k < Rows * Columns; ++k) sums[k] = values(0);

        const auto step = [&](index_t k, auto... live) TENFOLD_FUSED_LAMBDA {
            values terms[std::size_t{Columns}];
            TENFOLD_UNROLL
            for (int c = 0; c < Columns; ++c) {
                if constexpr (Rows > 1 || widens)
                    simd::prefetch(address_of(rights[c] + k) + next_block, 1);
                terms[c] = simd::load_as<T>(rights[c] + k, live...);
            }
            TENFOLD_UNROLL
            for (int r = 0; r < Rows; ++r) {
                values x = simd::load_as<T>(lefts[r] + k, live...);
                TENFOLD_UNROLL
                for (int c = 0; c < Columns; ++c)
                    sums[r * Columns + c] = simd::multiply_add(x, terms[c], sums[r * Columns + c]);
            }
        };
        index_t k = 0;
        for (; k + lanes <= depth; k += lanes) step(k);
        if (k < depth) step(k, static_cast<int>(depth - k));

        simd::total_each<Rows * Columns, lanes, T>(sums);
        T totals[std::size_t{round_up(Rows * Columns, lanes)}];
        TENFOLD_UNROLL
        for (int j = 0; j < Rows * Columns; j += lanes) sums[j / lanes].store(totals + j);
        for (index_t r = 0; r < least(rows, Rows); ++r) {
            T* const to = out + ((top + r) * out_pitch + column);
            if (columns >= Columns) std::memcpy(to, totals + r * Columns, Columns * sizeof(T));
            else
                std::memcpy(to, totals + r * Columns,
                            static_cast<std::size_t>(columns) * sizeof(T));
        }
    }
};

template <class T, class From> void multiply_thin(const thin_product<T>& given) {
    thin_multiplier<T, From>::run(given);
}

template <simd::one_of<float, double> T> inline constexpr bool has_thin_kernel<T> = true;
template <simd::one_of<float, double> T, simd::fills_registers From>
inline constexpr thin_kernel<T> thin_kernel_for<T, From> = multiply_thin<T, From>;

#endif

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
