// The elements that one thread has in flight along a line that is one loop. Spare lanes repeat
// elements of the same thread.
#pragma once

#include <tenfold/cuda/kernels/indirections.hpp>
#include <tenfold/cuda/kernels/line.hpp>
#include <tenfold/cuda/kernels/values.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <class T, int N>
struct alignas(arithmetic<T> ? least(sizeof(T) * N, widest_access) : alignof(T)) aligned_run {
    array<T, N> values;
};

#ifdef __CUDA_ARCH__
/// nvcc splits the store of a struct into its members, and does not always join them again.
template <bool IsGlobal, int Words> TENFOLD_DEVICE void store_words(void* to, const unsigned* w) {
    if constexpr (Words > 4) {
        store_words<IsGlobal, 4>(to, w);
        store_words<IsGlobal, Words - 4>(static_cast<unsigned*>(to) + 4, w + 4);
    } else if constexpr (Words == 4 && IsGlobal) {
        asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(__cvta_generic_to_global(to)),
                     "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3])
                     : "memory");
    } else if constexpr (Words == 4) {
        asm volatile("st.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(w[0]), "r"(w[1]), "r"(w[2]),
                     "r"(w[3])
                     : "memory");
    } else if constexpr (Words == 2) {
        asm volatile("st.v2.b32 [%0], {%1, %2};" ::"l"(to), "r"(w[0]), "r"(w[1]) : "memory");
    } else {
        asm volatile("st.b32 [%0], %1;" ::"l"(to), "r"(w[0]) : "memory");
    }
}
#endif

template <bool IsGlobal, class T, int N>
TENFOLD_DEVICE void store_run(T* to, const aligned_run<T, N>& run) {
#ifdef __CUDA_ARCH__
    if constexpr (IsGlobal && std::same_as<T, float> && N == 4)
        asm volatile("st.global.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(__cvta_generic_to_global(to)),
                     "f"(run.values[0]), "f"(run.values[1]), "f"(run.values[2]), "f"(run.values[3])
                     : "memory");
    else if constexpr (constexpr int words = sizeof(run) / 4; N > 1 && arithmetic<T>)
        store_words<IsGlobal, words>(to, simd::bits_as<array<unsigned, words>>(run).begin());
    else
#endif
        *reinterpret_cast<aligned_run<T, N>*>(to) = run;
}

/// Where a thread's lanes are in a line, and how it loads and stores them. With runs longer than 1,
/// a stride is 0 or 1; else in bytes it fits an int.
template <geometry Shape> class step {
    static constexpr int lanes = lanes_of(Shape), run = run_of(Shape);

  public:
    /// From the thread's first element, and the gap to its next run, which is a power of two.
    template <std::signed_integral Index>
    TENFOLD_DEVICE step(Index length, Index first, int gap)
        : first_(first), gap_(gap), left_(static_cast<int>(least(length - first, 1 << 30))) {}

    TENFOLD_DEVICE bool is_live(int lane) const {
        return Shape == geometry::short_row || distance(lane) < left_;
    }
    /// From the first element to that of a lane.
    TENFOLD_DEVICE int distance(int lane) const { return lane / run * gap_ + lane % run; }
    TENFOLD_DEVICE index_t column(int lane) const {
        return first_ + (lane > 0 && is_live(lane) ? distance(lane) : 0);
    }
    /// The lanes from one on.
    TENFOLD_DEVICE step from_lane(int lane) const {
        step rest = *this;
        rest.first_ += distance(lane);
        rest.left_ -= distance(lane);
        return rest;
    }

    /// `is_aligned` says that the line is contiguous, and that each run of it is aligned.
    template <class T>
    TENFOLD_DEVICE array<T, lanes> load_from(const T* line, index_t stride, bool is_aligned) const {
        array<T, lanes> result;
        if constexpr (run == 1) {
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; ++lane)
                result[lane] = *moved(line + first_ * stride,
                                      wide_product(live_run(lane), bytes_of<T>(stride)));
        } else if (is_aligned && has_whole_runs<T>()) {
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; lane += run) {
                const auto item =
                    *reinterpret_cast<const aligned_run<T, run>*>(line + first_ + live_run(lane));
                TENFOLD_UNROLL
                for (int k = 0; k < run; ++k) result[lane + k] = item.values[k];
            }
        } else {
            const T* const from = stride == 0 ? line : line + first_;
            result = in_all_lanes<lanes>(calling_lanes::splat(*from));
            if (stride == 0) return result;
            TENFOLD_UNROLL
            for (int lane = 1; lane < lanes; ++lane)
                if (is_live(lane)) result[lane] = (from + lane / run * gap_)[lane % run];
        }
        return result;
    }

    template <bool IsGlobal, class T>
    TENFOLD_DEVICE void store_to(T* line, index_t stride, bool is_aligned,
                                 const array<T, lanes>& values) const {
        T* to = line + (run == 1 ? first_ * stride : first_);
        if (is_aligned && has_whole_runs<T>()) {
            const index_t jump = wide_product(gap_, sizeof(T));
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; lane += run, to = moved(to, jump)) {
                aligned_run<T, run> item;
                TENFOLD_UNROLL
                for (int k = 0; k < run; ++k) item.values[k] = values[lane + k];
                if (lane > 0 && !is_live(lane)) break;
                store_run<IsGlobal>(to, item);
            }
        } else {
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; ++lane)
                if (lane == 0 || is_live(lane))
                    moved(to, wide_product(lane / run * gap_,
                                           bytes_of<T>(run == 1 ? stride : 1)))[lane % run] =
                        values[lane];
        }
    }

  private:
    index_t first_;
    int gap_;
    int left_; ///< the elements from the first to the end of the line

    template <class T> static TENFOLD_DEVICE int bytes_of(index_t stride) {
        return static_cast<int>(stride) * int{sizeof(T)};
    }
    /// The distance of the run that begins at a lane, or of the last that is live.
    TENFOLD_DEVICE int live_run(int lane) const {
        return lane == 0 ? 0 : least(distance(lane), (left_ - 1) & -gap_);
    }
    template <class T> TENFOLD_DEVICE bool has_whole_runs() const {
        return run > 1 && arithmetic<T> && (left_ % run == 0 || is_live(lanes - 1));
    }
};

/// The indices of gathers are constant along the line, and with runs longer than 1 so are the
/// statistics.
template <geometry Shape, class Line, class Lookups = lookups<1>>
class linear_lanes : public calling_lanes, public step<Shape> {
  public:
    TENFOLD_DEVICE linear_lanes(const Line& line, const step<Shape>& at,
                                const Lookups& indices = {})
        : calling_lanes(line.faults), step<Shape>(at), line_(line), indices_(indices) {}

    template <int Operand> TENFOLD_DEVICE index_t stride() const {
        return line_.operands[Operand].stride[0];
    }
    template <int Operand> TENFOLD_DEVICE index_t position(int lane) const {
        return line_.template start_of<Operand>() + this->column(lane) * stride<Operand>();
    }

    template <class T, int Operand, bool IsStatistic = false> TENFOLD_DEVICE auto load() const {
        if constexpr (IsStatistic && is_held(Shape)) {
            return splat(line_.template statistic<T, Operand>());
        } else if constexpr (IsStatistic && run_of(Shape) > 1) {
            return splat(*first<T, Operand>());
        } else {
            if constexpr (std::same_as<T, index_t>)
                if (line_.operands[Operand].mode == access::index) return positions<Operand>();
            return this->load_from(first<T, Operand>(), stride<Operand>(), is_aligned<Operand>());
        }
    }

    template <int Operand> TENFOLD_DEVICE auto looking_up() const {
        auto all = indices_.template with<Operand>(line_, {*first<index_t, Operand>()});
        return linear_lanes<Shape, Line, decltype(all)>(line_, *this, all);
    }

    /// A constant pad that needs no indirection is the same all along the line.
    template <int Operand, class F, class Values>
    TENFOLD_DEVICE auto fill(const F& f, const Values& inside) const {
        return call(f, splat(line_.template start_of<Operand>()),
                    in_all_lanes<lanes_of(Shape)>(inside));
    }

    template <int Operand, class T>
    TENFOLD_DEVICE void store(const array<T, lanes_of(Shape)>& result) const {
        this->template store_to<!Line::has_shared>(
            &line_.template first<T, Operand>(), stride<Operand>(), is_aligned<Operand>(), result);
    }

  private:
    const Line& line_;
    Lookups indices_;

    template <int Operand> TENFOLD_DEVICE index_t start() const {
        return followed<Operand, false>(line_, line_.template start_of<Operand>(),
                                        [&](int operand) { return indices_.from(operand, 0); });
    }
    template <class T, int Operand> TENFOLD_DEVICE const T* first() const {
        return line_.template data<T, Operand>() + start<Operand>();
    }
    template <int Operand> TENFOLD_DEVICE array<index_t, lanes_of(Shape)> positions() const {
        array<index_t, lanes_of(Shape)> result;
        const index_t moved = start<Operand>() - line_.template start_of<Operand>();
        TENFOLD_UNROLL
        for (int lane = 0; lane < lanes_of(Shape); ++lane)
            result[lane] = position<Operand>(lane) + moved;
        return result;
    }
    template <int Operand> TENFOLD_DEVICE bool is_aligned() const {
        return line_.operands[Operand].mode == access::vector;
    }
};

/// A thread's share of the values that a launch keeps in shared memory. A row's lines lie end to
/// end there.
template <geometry Shape> struct kept_line {
    step<Shape> lanes;
    std::byte* shared;
    int row, line, length;

    template <class T> TENFOLD_DEVICE auto load(const repeat& plan) const {
        return lanes.load_from(start<T>(plan), 1, plan.is_aligned);
    }
    template <class T>
    TENFOLD_DEVICE void store(const repeat& plan, const array<T, lanes_of(Shape)>& values) const {
        lanes.template store_to<false>(start<T>(plan), 1, plan.is_aligned, values);
    }

  private:
    template <class T> TENFOLD_DEVICE T* start(const repeat& plan) const {
        return reinterpret_cast<T*>(shared + plan.shared_at) + (row * plan.pitch + line * length);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
