// The elements that one thread has in flight along a line that is one loop. Spare lanes repeat the
// first element.
#pragma once

#include <tenfold/cuda/line.hpp>
#include <tenfold/cuda/values.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

template <class T, int N>
struct alignas(std::is_arithmetic_v<T> ? least(sizeof(T) * N, widest_access)
                                       : alignof(T)) aligned_run {
    array<T, N> values;
};

/// With runs longer than 1, the operands are contiguous or constant, and the statistics constant.
template <geometry Shape, class Line> class linear_lanes : public calling_lanes {
    static constexpr int lanes = lanes_of(Shape), run = run_of(Shape);

  public:
    /// From the thread's first element, and the gap to its next run.
    TENFOLD_DEVICE linear_lanes(const Line& line, index_t first, int gap)
        : calling_lanes(line.faults), line_(line), first_(first), gap_(gap),
          left_(static_cast<int>(least(line.stage.length - first, 1 << 30))) {}

    TENFOLD_DEVICE bool is_live(int lane) const { return lane % run < left_ - lane / run * gap_; }
    /// From the first element to that of a lane.
    TENFOLD_DEVICE int distance(int lane) const { return lane / run * gap_ + lane % run; }

    template <int Operand> TENFOLD_DEVICE index_t stride() const {
        return line_.operands[Operand].stride[0];
    }
    template <int Operand> TENFOLD_DEVICE index_t position(int lane) const {
        return line_.start[Operand] + (first_ + distance(lane)) * stride<Operand>();
    }

    template <class T, int Operand, bool IsStatistic = false> TENFOLD_DEVICE auto load() const {
        if constexpr (IsStatistic && run > 1) {
            return splat(line_.template first<T, Operand>());
        } else {
            const T* const from = start<T, Operand>();
            array<T, lanes> result;
            if (is_aligned<T, Operand>()) {
                TENFOLD_UNROLL
                for (int lane = 0; lane < lanes; lane += run) {
                    const auto item = *reinterpret_cast<const aligned_run<T, run>*>(
                        from + (is_live(lane) ? distance(lane) : 0));
                    TENFOLD_UNROLL
                    for (int k = 0; k < run; ++k) result[lane + k] = item.values[k];
                }
                return result;
            }
            result = in_all_lanes<lanes>(splat(*from));
            if (stride<Operand>() == 0) return result;
            TENFOLD_UNROLL
            for (int lane = 1; lane < lanes; ++lane)
                if (is_live(lane)) result[lane] = element<Operand>(from, lane);
            return result;
        }
    }

    template <int Operand, class T> TENFOLD_DEVICE void store(const array<T, lanes>& result) const {
        T* const to = start<T, Operand>();
        if (is_aligned<T, Operand>()) {
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; lane += run) {
                aligned_run<T, run> item;
                TENFOLD_UNROLL
                for (int k = 0; k < run; ++k) item.values[k] = result[lane + k];
                if (is_live(lane))
                    *reinterpret_cast<aligned_run<T, run>*>(to + distance(lane)) = item;
            }
        } else {
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; ++lane)
                if (is_live(lane)) element<Operand>(to, lane) = result[lane];
        }
    }

  private:
    const Line& line_;
    index_t first_;
    int gap_;
    int left_; ///< the elements from the first to the end of the line

    template <class T, int Operand> TENFOLD_DEVICE T* start() const {
        return &line_.template first<T, Operand>() + first_ * stride<Operand>();
    }
    template <int Operand, class T> TENFOLD_DEVICE T& element(T* first, int lane) const {
        if constexpr (run > 1) return (first + lane / run * gap_)[lane % run];
        else return first[lane * (gap_ * stride<Operand>())];
    }
    template <class T, int Operand> TENFOLD_DEVICE bool is_aligned() const {
        const bool whole_runs = left_ % run == 0 || is_live(lanes - 1);
        return run > 1 && std::is_arithmetic_v<T> &&
               line_.operands[Operand].mode == access::vector && whole_runs;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
