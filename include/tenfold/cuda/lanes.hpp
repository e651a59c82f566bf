// The back ends that a formula runs on in a kernel: the elements that one thread has in flight.
// Each is built from the thread's first element and the gap to its next run. Spare lanes repeat the
// first element.
#pragma once

#include <tenfold/cuda/row.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Calls a user's function from device code proper, so that nvcc refuses a host-only one.
template <class F, class... Ts>
__device__ __forceinline__ auto call_on_device(const F& f, const Ts&... args) {
    if constexpr (requires { f.function; })
        return static_cast<decltype(f(args...))>(f.function(args...));
    else return f(args...);
}

template <int Lanes, int Count> class lanes_base {
  public:
    static constexpr int lanes = Lanes;
    template <class T> using values = array<T, Lanes>;

    template <class T> static __device__ __forceinline__ values<T> splat(const T value) {
        values<T> result;
        TENFOLD_UNROLL
        for (int lane = 0; lane < Lanes; ++lane) result[lane] = value;
        return result;
    }

    template <class F, class... Ts>
    __device__ __forceinline__ auto call(const F& f, const values<Ts>&... args) const {
        values<decltype(f(args[0]...))> result;
        TENFOLD_UNROLL
        for (int lane = 0; lane < Lanes; ++lane) {
            if constexpr (requires { f.is_undefined(args[0]...); })
                if (f.is_undefined(args[lane]...)) *row_.fault = 1;
            result[lane] = call_on_device(f, args[lane]...);
        }
        return result;
    }

  protected:
    const row_operands<Count>& row_;

    __device__ __forceinline__ explicit lanes_base(const row_operands<Count>& row) : row_(row) {}

    template <class T, int Operand> __device__ __forceinline__ T* data() const {
        return static_cast<T*>(row_.operands[Operand].data);
    }
    template <int Operand> __device__ __forceinline__ access mode() const {
        return row_.operands[Operand].mode;
    }

    /// The value of an operand that is the same throughout the row.
    template <class T, int Operand> __device__ __forceinline__ T row_value() const {
        if (mode<Operand>() == access::fused)
            return *reinterpret_cast<const T*>(row_.slots + row_.operands[Operand].offset);
        return data<T, Operand>()[row_.start[Operand]];
    }
};

template <class T, int N>
struct alignas(std::is_arithmetic_v<T> ? least(sizeof(T) * N, 16) : alignof(T)) aligned_run {
    T values[N];
};

/// For a row that is one loop. With runs longer than 1, its operands are contiguous or constant,
/// and its statistics constant, so that the compiler computes what depends on them alone only once.
template <geometry Shape, int Count>
class linear_lanes : public lanes_base<lanes_of(Shape), Count> {
    using base = lanes_base<lanes_of(Shape), Count>;
    template <class T> using values = array<T, base::lanes>;
    static constexpr int run = run_of(Shape);

  public:
    __device__ __forceinline__ linear_lanes(const row_operands<Count>& row, index_t first, int gap)
        : base(row), first_(first), gap_(gap),
          left_(static_cast<int>(least(row.stage.length - first, 1 << 30))) {}

    __device__ __forceinline__ bool is_live(int lane) const { return distance(lane) < left_; }

    template <int Operand> __device__ __forceinline__ index_t position(int lane) const {
        return this->row_.start[Operand] +
               (first_ + distance(lane)) * this->row_.operands[Operand].stride[0];
    }

    template <class T, int Operand, bool IsStatistic = false>
    __device__ __forceinline__ values<T> load() const {
        if ((IsStatistic && run > 1) || this->template mode<Operand>() >= access::constant)
            return base::splat(this->template row_value<T, Operand>());
        const T* const from = start<T, Operand>();
        values<T> result;
        if (is_aligned<T, Operand>()) {
            TENFOLD_UNROLL
            for (int lane = 0; lane < base::lanes; lane += run) {
                const auto item = *reinterpret_cast<const aligned_run<T, run>*>(
                    from + (is_live(lane) ? distance(lane) : 0));
                TENFOLD_UNROLL
                for (int k = 0; k < run; ++k) result[lane + k] = item.values[k];
            }
        } else {
            TENFOLD_UNROLL
            for (int lane = 0; lane < base::lanes; ++lane)
                result[lane] = from[(is_live(lane) ? distance(lane) : 0) * step<Operand>()];
        }
        return result;
    }

    template <int Operand, class T>
    __device__ __forceinline__ void store(const values<T>& result) const {
        T* const to = start<T, Operand>();
        if (is_aligned<T, Operand>()) {
            TENFOLD_UNROLL
            for (int lane = 0; lane < base::lanes; lane += run) {
                aligned_run<T, run> item;
                TENFOLD_UNROLL
                for (int k = 0; k < run; ++k) item.values[k] = result[lane + k];
                if (is_live(lane))
                    *reinterpret_cast<aligned_run<T, run>*>(to + distance(lane)) = item;
            }
        } else {
            TENFOLD_UNROLL
            for (int lane = 0; lane < base::lanes; ++lane)
                if (is_live(lane)) to[distance(lane) * step<Operand>()] = result[lane];
        }
    }

  private:
    index_t first_;
    int gap_;
    int left_; ///< the elements from the first to the end of the row

    __device__ __forceinline__ int distance(int lane) const {
        return lane / run * gap_ + lane % run;
    }

    template <int Operand> __device__ __forceinline__ auto step() const {
        if constexpr (run > 1) return 1;
        else return this->row_.operands[Operand].stride[0];
    }
    template <class T, int Operand> __device__ __forceinline__ T* start() const {
        return this->template data<T, Operand>() + this->row_.start[Operand] +
               first_ * step<Operand>();
    }
    template <class T, int Operand> __device__ __forceinline__ bool is_aligned() const {
        const bool whole_runs = left_ % run == 0 || is_live(base::lanes - 1);
        return run > 1 && std::is_arithmetic_v<T> &&
               this->template mode<Operand>() == access::vector && whole_runs;
    }
};

/// For any row: several loops, generators and unravels.
template <int Count> class general_lanes : public lanes_base<lanes_of(geometry::general), Count> {
    using base = lanes_base<lanes_of(geometry::general), Count>;
    template <class T> using values = array<T, base::lanes>;

  public:
    __device__ __forceinline__ general_lanes(const row_operands<Count>& row, index_t first, int gap)
        : base(row) {
        TENFOLD_UNROLL
        for (int lane = 0; lane < base::lanes; ++lane) {
            is_live_[lane] = first + lane * gap < row.stage.length;
            outer_[lane] = is_live_[lane] ? first + lane * gap : first;
            column_[lane] = take_digit(outer_[lane], row.stage.extent[0]);
        }
    }

    __device__ __forceinline__ bool is_live(int lane) const { return is_live_[lane]; }

    template <int Operand> __device__ __forceinline__ index_t position(int lane) const {
        const row_operands<Count>& row = this->row_;
        const device_operand& o = row.operands[Operand];
        index_t at = row.start[Operand] + column_[lane] * o.stride[0] +
                     (row.stage.loops > 2 ? position_over(outer_[lane], row.stage.extent, o.stride,
                                                          1, row.stage.loops)
                                          : outer_[lane] * o.stride[1]);
        for (int k = o.through; row.unravels != nullptr && k != none; k = row.unravels[k].next)
            at = row.unravels[k].offset + position_over(at, row.unravels[k].shape,
                                                        row.unravels[k].stride, 0,
                                                        row.unravels[k].rank);
        return at;
    }

    template <class T, int Operand, bool = false>
    __device__ __forceinline__ values<T> load() const {
        const access how = this->template mode<Operand>();
        if (how >= access::constant) return base::splat(this->template row_value<T, Operand>());
        const T* const from = this->template data<T, Operand>();
        values<T> result;
        TENFOLD_UNROLL
        for (int lane = 0; lane < base::lanes; ++lane) {
            const index_t at = position<Operand>(lane);
            if constexpr (std::same_as<T, index_t>)
                result[lane] = how == access::index ? at : from[at];
            else result[lane] = from[at];
        }
        return result;
    }

    template <int Operand, class T>
    __device__ __forceinline__ void store(const values<T>& result) const {
        TENFOLD_UNROLL
        for (int lane = 0; lane < base::lanes; ++lane)
            if (is_live(lane))
                this->template data<T, Operand>()[position<Operand>(lane)] = result[lane];
    }

  private:
    array<index_t, base::lanes> column_, outer_;
    array<bool, base::lanes> is_live_;
};

template <geometry Shape, int Count>
using thread_lanes = std::conditional_t<Shape == geometry::general, general_lanes<Count>,
                                        linear_lanes<Shape, Count>>;

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
