// The elements that one thread has in flight along a line that is one loop. Spare lanes repeat
// elements of the same thread.
#pragma once

#include <tenfold/cuda/kernels/indirections.hpp>
#include <tenfold/cuda/kernels/line.hpp>
#include <tenfold/cuda/kernels/runs.hpp>
#include <tenfold/cuda/kernels/values.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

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
        return Shape == geometry::short_row || lane % run < left_ - lane / run * gap_;
    }
    /// From the first element to that of a lane.
    TENFOLD_DEVICE int distance(int lane) const { return lane / run * gap_ + lane % run; }
    TENFOLD_DEVICE index_t column(int lane) const { return first_ + taken(lane); }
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
        if constexpr (run == 1) {
            array<T, lanes> result;
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; ++lane)
                result[lane] = *moved(line + first_ * stride,
                                      wide_product(live_run(lane), bytes_of<T>(stride)));
            return result;
        } else {
            array<packed_run<T, run>, lanes / run> runs;
            if (is_aligned && has_whole_runs<T>()) {
                TENFOLD_UNROLL
                for (int lane = 0; lane < lanes; lane += run)
                    runs[lane / run] = packed_run<T, run>::at(line + first_ + live_run(lane));
            } else if (stride == 0) {
                const packed_run<T, run> same(
                    aligned_run<T, run>{in_all_lanes<run>(calling_lanes::splat(*line))});
                runs = in_all_lanes<lanes / run>(array<packed_run<T, run>, 1>{same});
            } else {
                TENFOLD_UNROLL
                for (int lane = 0; lane < lanes; lane += run) {
                    aligned_run<T, run> item;
                    TENFOLD_UNROLL
                    for (int k = 0; k < run; ++k) item.values[k] = (line + first_)[taken(lane + k)];
                    runs[lane / run] = packed_run<T, run>(item);
                }
            }
            array<T, lanes> result;
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; ++lane) result[lane] = runs[lane / run][lane % run];
            return result;
        }
    }

    template <bool IsGlobal, class T>
    TENFOLD_DEVICE void store_to(T* line, index_t stride, bool is_aligned,
                                 const array<T, lanes>& values) const {
        T* const first = line + (run == 1 ? first_ * stride : first_);
        const index_t jump = wide_product(gap_, bytes_of<T>(run == 1 ? stride : 1));
        const auto for_each_run = [&](auto store) {
            T* to = first;
            TENFOLD_UNROLL
            for (int lane = 0; lane < lanes; lane += run, to = moved(to, jump)) store(to, lane);
        };
        const auto whole = [&](T* to, int lane) {
            store_run<IsGlobal>(to, aligned_run<T, run>{some_lanes<run>(values, lane)});
        };
        const bool takes_runs = is_aligned && has_whole_runs<T>();
        if (takes_runs && is_live(lanes - 1)) return for_each_run(whole);
        if (takes_runs)
            return for_each_run([&](T* to, int lane) {
                if (is_live(lane)) whole(to, lane);
            });
        for_each_run([&](T* to, int lane) {
            TENFOLD_UNROLL
            for (int k = 0; k < run; ++k)
                if (is_live(lane + k)) to[k] = values[lane + k];
        });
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
    /// That of the element in a lane. A spare lane has the same one of every operand, or it could
    /// meet a division by zero that no element does.
    TENFOLD_DEVICE int taken(int lane) const {
        const int start = live_run(lane - lane % run);
        return lane % run == 0 ? start : least(start + lane % run, left_ - 1);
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
