// How a kernel reads a block: the back end that a formula runs on.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/cpu/tuning.hpp>
#include <tenfold/expr/reduce.hpp>
#include <tenfold/ops/arithmetic.hpp>
#include <tenfold/plan/program.hpp>
#include <tenfold/simd/simd.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <class Stage> using narrow_width_t = typename simd::widths<Stage>::narrow;

/// Steps on, so that the compiler keeps the loop as it is. Vectorised or as a memcpy, it would take
/// longer to start than to run.
TENFOLD_INLINE void step_singly(index_t& k) {
    ++k;
    __asm__ volatile("" :);
}

/// An input at a column of an open row, with its step in bytes.
struct open_stream : stream {
    double reciprocal; ///< of a statistic that is constant along the row, or 0
    bool is_zero;      ///< all along the row; known only for the operand of `fill`
};

/// A statistic's lanes before they are loaded, so that a division by them takes just one register.
template <class P> struct statistic {
    const simd::element_t<P>* first;
    bool varies; ///< along the row
    simd::element_t<P> reciprocal;
};
// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is used within the expression
template <class P> TENFOLD_FUSED const P& values_of(const P& lanes) { return lanes; }
template <class P> TENFOLD_FUSED P values_of(const statistic<P>& lanes) {
    if (__builtin_expect(lanes.varies, false)) return P::load(lanes.first);
    return P(*lanes.first);
}

/// The lanes at one column of a row. With Partial, only the first `live` exist. With InRow, the
/// inputs point at the column already: see `open_row`.
template <class Width, bool Partial, bool InRow = false> struct lanes_at {
    using width = Width;
    static constexpr bool is_in_row = InRow;

    const std::conditional_t<InRow, open_stream, stream>* inputs;
    index_t row, column;
    int live = Width::lanes;
    index_t plane = 0;

    template <class T, int Operand, bool UsuallyConstant = false> TENFOLD_FUSED auto load() const {
        using P = typename Width::template of<T>;
        if constexpr (UsuallyConstant && InRow && !Partial && std::floating_point<T> &&
                      simd::fuses<P>)
            return statistic<P>{static_cast<const T*>(inputs[Operand].data),
                                inputs[Operand].step != 0,
                                static_cast<T>(inputs[Operand].reciprocal)};
        else return read<T, Operand, UsuallyConstant>();
    }

    template <class T, int Operand, bool UsuallyConstant> TENFOLD_FUSED auto read() const {
        const stream& from = inputs[Operand];
        const T* first = static_cast<const T*>(from.data) +
                         (InRow ? 0 : row * from.pitch + plane * from.plane_pitch);
        if constexpr (Width::lanes == 1) {
            return first[InRow ? 0 : column * from.step];
        } else {
            if constexpr (!InRow || UsuallyConstant)
                if (__builtin_expect(from.step == 0, UsuallyConstant)) return splat(*first);
            if constexpr (!InRow) first += column;
            if constexpr (Partial) return Width::load(first, live);
            else return Width::load(first);
        }
    }

    /// A constant pad. The operand counts the axes that the lanes are outside of.
    template <int Operand, class F, class P>
    TENFOLD_FUSED auto fill(const F& f, const P& inside) const {
        if constexpr (InRow && Width::lanes > 1 && !std::same_as<simd::element_t<P>, bool>)
            if (inputs[Operand].is_zero) [[likely]]
                return inside;
        return call(f, read<index_t, Operand, true>(), inside);
    }

    template <class T> static TENFOLD_FUSED auto splat(const T& value) {
        return typename Width::template of<T>(value);
    }

    template <class F, class... Ps> TENFOLD_FUSED auto call(const F& f, const Ps&... args) const {
        if constexpr (Width::lanes == 1 ||
                      runs_on_packs<
                          F, simd::element_t<std::remove_cvref_t<decltype(values_of(args))>>...>)
            return f(values_of(args)...);
        else return simd::call_lanewise<Width>(f, live, values_of(args)...);
    }
    template <class P>
    TENFOLD_FUSED P call(const divide_fn&, const P& a, const statistic<P>& by) const {
        if (__builtin_expect(by.varies, false)) return a / P::load(by.first);
        return simd::divide_with(a, P(*by.first), by.reciprocal);
    }

    template <class T, class P> TENFOLD_FUSED void store(T* row_start, const P& value) const {
        if constexpr (Partial) Width::store(row_start + column, value, live);
        else Width::store(row_start + column, value);
    }

    /// A reducer's states are stored as a record for each lane.
    template <class T, class S>
        requires(S::has_fields && Width::lanes > 1)
    void store(T* row_start, const S& states) const {
        const auto fields = for_fields(
            []<class P>(const P& field) {
                array<simd::element_t<P>, Width::lanes> lanes;
                Width::store(lanes.begin(), field);
                return lanes;
            },
            states);
        for (int k = 0; k < live; ++k)
            row_start[column + k] = for_fields([k](const auto& lanes) { return lanes[k]; }, fields);
    }

    template <class T> TENFOLD_FUSED void prefetch_output(const T* row_start) const {
        simd::prefetch(address_of(row_start + column) + simd::page_bytes,
                       Width::lanes * index_t{sizeof(T)});
    }

    /// Only whole, aligned registers can be streamed.
    template <class T, class P>
    TENFOLD_FUSED void store(T* row_start, const P& value, storing how) const {
        if (Width::lanes > 1 && how == storing::prefetched) prefetch_output(row_start);
        if constexpr (simd::has_streaming_stores && Width::lanes > 1 && simd::fills_registers<T>)
            if (how == storing::streamed && live == Width::lanes &&
                simd::is_register_aligned(row_start + column))
                return simd::store_streaming(row_start + column, value);
        store(row_start, value);
    }
};

/// The lanes at a column, where every input but the Constant one moves along the row by Step.
template <class Width, int Step, int Constant = none> struct stepping_at : lanes_at<Width, false> {
    template <class T, int Operand, bool = false> TENFOLD_FUSED auto load() const {
        const stream& from = this->inputs[Operand];
        // The row has an address of its own, or g++ would add it to the column anew at each step.
        const void* const start =
            advanced(from.data, (this->row * from.pitch + this->plane * from.plane_pitch) *
                                    index_t{sizeof(T)});
        const T* const first = static_cast<const T*>(start) + this->column * Step;
        if constexpr (Operand == Constant) {
            return this->splat(*static_cast<const T*>(start));
        } else if constexpr (Step == 1) {
            return Width::load(first);
        } else if constexpr (simd::lane_type<T>) {
            typename Width::template of<T> lanes;
            simd::load_every_other(lanes, first);
            return lanes;
        } else {
            array<T, Width::lanes> values;
            for (int k = 0; k < Width::lanes; ++k) values[k] = first[k * Step];
            return Width::load(std::as_const(values).begin());
        }
    }
};

template <class Stage, class Formula = decltype(Stage::formula)>
concept steps_evenly = narrow_width_t<Stage>::lanes > 1 && Formula::operands > 0 &&
                       !Formula::holds.slow && !Formula::holds.pads;

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
