// The elements that one thread has in flight along a line that is one loop. Spare lanes repeat the
// first element.
#pragma once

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
    if constexpr (constexpr int words = sizeof(run) / 4; N > 1 && arithmetic<T>)
        store_words<IsGlobal, words>(to, simd::bits_as<array<unsigned, words>>(run).begin());
    else
#endif
        *reinterpret_cast<aligned_run<T, N>*>(to) = run;
}

/// Where a thread's lanes are in a line, and how it loads and stores them. With runs longer than 1,
/// a stride is 0 or 1.
template <geometry Shape> class step {
    static constexpr int lanes = lanes_of(Shape), run = run_of(Shape);

  public:
    /// From the thread's first element, and the gap to its next run.
    TENFOLD_DEVICE step(index_t length, index_t first, int gap)
        : first_(first), gap_(gap), left_(static_cast<int>(least(length - first, 1 << 30))) {}

    TENFOLD_DEVICE bool is_live(int lane) const {
        return Shape == geometry::short_row || lane % run < left_ - lane / run * gap_;
    }
    /// From the first element to that of a lane.
    TENFOLD_DEVICE int distance(int lane) const { return lane / run * gap_ + lane % run; }
    TENFOLD_DEVICE index_t column(int lane) const { return first_ + distance(lane); }

    /// `is_aligned` says that the line is contiguous, and that each run of it is aligned.
    template <class T>
    TENFOLD_DEVICE array<T, lanes> load_from(const T* line, index_t stride, bool is_aligned) const {
        const T* const from = line + first_ * stride;
        array<T, lanes> result;
        if (is_aligned && has_whole_runs<T>()) {
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; lane += run) {
                const auto item = *reinterpret_cast<const aligned_run<T, run>*>(
                    from + (is_live(lane) ? distance(lane) : 0));
                TENFOLD_UNROLL
                for (int k = 0; k < run; ++k) result[lane + k] = item.values[k];
            }
        } else {
            result = in_all_lanes<lanes>(calling_lanes::splat(*from));
            if (stride == 0) return result;
            TENFOLD_UNROLL
            for (int lane = 1; lane < lanes; ++lane)
                if (is_live(lane)) result[lane] = element(from, stride, lane);
        }
        return result;
    }

    template <bool IsGlobal, class T>
    TENFOLD_DEVICE void store_to(T* line, index_t stride, bool is_aligned,
                                 const array<T, lanes>& values) const {
        T* const to = line + first_ * stride;
        if (is_aligned && has_whole_runs<T>()) {
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; lane += run) {
                aligned_run<T, run> item;
                TENFOLD_UNROLL
                for (int k = 0; k < run; ++k) item.values[k] = values[lane + k];
                if (is_live(lane)) store_run<IsGlobal>(to + distance(lane), item);
            }
        } else {
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; ++lane)
                if (is_live(lane)) element(to, stride, lane) = values[lane];
        }
    }

  private:
    index_t first_;
    int gap_;
    int left_; ///< the elements from the first to the end of the line

    template <class T> TENFOLD_DEVICE T& element(T* first, index_t stride, int lane) const {
        if constexpr (run > 1) return (first + lane / run * gap_)[lane % run];
        else return first[lane * (gap_ * stride)];
    }
    template <class T> TENFOLD_DEVICE bool has_whole_runs() const {
        return run > 1 && arithmetic<T> && (left_ % run == 0 || is_live(lanes - 1));
    }
};

/// With runs longer than 1, the statistics are constant along the line.
template <geometry Shape, class Line>
class linear_lanes : public calling_lanes, public step<Shape> {
  public:
    TENFOLD_DEVICE linear_lanes(const Line& line, index_t first, int gap)
        : calling_lanes(line.faults), step<Shape>(line.stage.length, first, gap), line_(line) {}

    template <int Operand> TENFOLD_DEVICE index_t stride() const {
        return line_.operands[Operand].stride[0];
    }
    template <int Operand> TENFOLD_DEVICE index_t position(int lane) const {
        return line_.start[Operand] + this->column(lane) * stride<Operand>();
    }

    template <class T, int Operand, bool IsStatistic = false> TENFOLD_DEVICE auto load() const {
        const T& first = line_.template first<T, Operand>();
        if constexpr (IsStatistic && run_of(Shape) > 1) return splat(first);
        else return this->load_from(&first, stride<Operand>(), is_aligned<Operand>());
    }

    template <int Operand, class T>
    TENFOLD_DEVICE void store(const array<T, lanes_of(Shape)>& result) const {
        this->template store_to<!Line::has_shared>(
            &line_.template first<T, Operand>(), stride<Operand>(), is_aligned<Operand>(), result);
    }

  private:
    const Line& line_;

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
