// Rows that are one short loop. Finding such a row anew, or masking the lanes of a step, would cost
// more than its elements. So a thread moves a pointer for each operand, and takes one element at a
// time.
#pragma once

#include <tenfold/cuda/kernels/line.hpp>
#include <tenfold/cuda/kernels/values.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// A stage's Count operands at the start of a thread's row. Their offsets and strides are in bytes,
/// and the second stride leads to the thread's next row.
template <int Count> class short_row {
  public:
    const device_stage<few_loops>& stage;
    const device_operand<few_loops>* operands;
    fault_record* faults;
    const repeat* repeats;

    template <class Arguments>
    TENFOLD_DEVICE short_row(const Arguments& args, int id, int first_operand, std::byte* shared,
                             const place& at)
        : stage(args.stages[id]), operands(&args.operands[first_operand]),
          faults(args.shape.faults), repeats(args.repeats.begin() + id * Arguments::calls),
          shared_(shared) {
        TENFOLD_UNROLL
        for (int k = 0; k < Count; ++k) {
            const device_operand<few_loops>& o = operands[k];
            first_[k] =
                o.shared_at != none
                    ? shared + (o.shared_at + at.row_in_batch * static_cast<int>(o.row_stride))
                    : static_cast<std::byte*>(o.data) + (o.offset + at.row * o.row_stride);
        }
    }

    TENFOLD_DEVICE void advance() {
        TENFOLD_UNROLL
        for (int k = 0; k < Count; ++k) first_[k] += operands[k].stride[1];
    }

    template <class T, int Operand> TENFOLD_DEVICE T& first() const {
        return *reinterpret_cast<T*>(first_[Operand]);
    }
    template <class T, int Operand> TENFOLD_DEVICE T& element(int column) const {
        return *moved(&first<T, Operand>(),
                      wide_product(column, static_cast<int>(operands[Operand].stride[0])));
    }
    TENFOLD_DEVICE std::byte* shared() const { return shared_; }

  private:
    std::byte* shared_;
    array<std::byte*, Count> first_;
};

template <class Row> class single_lane : public calling_lanes {
  public:
    TENFOLD_DEVICE single_lane(const Row& row, int column)
        : calling_lanes(row.faults), row_(row), column_(column) {}

    static TENFOLD_DEVICE bool is_live(int) { return true; }

    /// The statistics are constant along a row.
    template <class T, int Operand, bool IsStatistic = false>
    TENFOLD_DEVICE array<T, 1> load() const {
        if constexpr (IsStatistic) return {row_.template first<T, Operand>()};
        else return {row_.template element<T, Operand>(column_)};
    }
    template <int Operand, class T> TENFOLD_DEVICE void store(const array<T, 1>& result) const {
        row_.template element<T, Operand>(column_) = result[0];
    }

  private:
    const Row& row_;
    int column_;
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
