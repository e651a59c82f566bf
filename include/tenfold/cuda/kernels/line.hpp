// Where a stage's operands are, for one line.
#pragma once

#include <tenfold/cuda/arguments.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Which line a team has.
struct place {
    index_t row = 0, part = 0;
    int row_in_batch = 0, line = 0;
    bool is_real = true; ///< false for the teams that only fill the block
};

/// A stage's Count operands at the start of one line. Only with HasShared may any of them be in
/// shared memory.
template <class Arguments, int Count, bool HasShared> class line_operands {
  public:
    static constexpr int loops = Arguments::loops;
    static constexpr bool has_indirections = Arguments::has_indirections, has_shared = HasShared;

    const device_stage<loops>& stage;
    const device_operand<loops>* operands;
    const device_indirection<loops>* indirections;
    fault_record* faults;
    const repeat* repeats;
    array<index_t, Count> start;

    TENFOLD_DEVICE line_operands(const Arguments& args, int id, int first_operand,
                                 std::byte* shared, place at)
        : stage(args.stages[id]), operands(&args.operands[first_operand]),
          indirections(args.indirections()), faults(args.shape.faults),
          repeats(args.repeats.begin() + id * Arguments::calls), shared_(shared) {

        const int row_loop = stage.loops_in_row();
        const index_t row =
            stage.row_loops > 1 ? stage.extent[row_loop].take_digit(at.row) : at.row;
        TENFOLD_UNROLL
        for (int k = 0; k < Count; ++k)
            start[k] = operands[k].offset +
                       (is_shared(k) ? at.row_in_batch : row) * operands[k].row_stride;
        if (stage.line_loops == 0 && stage.row_loops <= 1) return;
        advance(at.line, stage.loops, row_loop);
        advance(at.row, row_loop + 1, row_loop + stage.row_loops);
    }

    template <int Operand> TENFOLD_DEVICE index_t start_of() const { return start[Operand]; }
    template <class T, int Operand> TENFOLD_DEVICE T* data() const {
        return static_cast<T*>(is_shared(Operand) ? shared_ + operands[Operand].shared_at
                                                  : operands[Operand].data);
    }
    template <class T, int Operand> TENFOLD_DEVICE T& first() const {
        return data<T, Operand>()[start[Operand]];
    }

    TENFOLD_DEVICE std::byte* shared() const { return shared_; }

  private:
    std::byte* shared_;

    TENFOLD_DEVICE bool is_shared(int k) const {
        return HasShared && operands[k].shared_at != none;
    }

    /// Moves `number` steps through loops [from, to).
    TENFOLD_DEVICE void advance(index_t number, int from, int to) {
        TENFOLD_ROLLED
        for (int loop = from; loop < to; ++loop) {
            const index_t digit = loop + 1 < to ? stage.extent[loop].take_digit(number) : number;
            TENFOLD_UNROLL
            for (int k = 0; k < Count; ++k) start[k] += digit * operands[k].stride[loop];
        }
    }
};

/// One instruction, which also adds the result to an address. Left alone, nvcc multiplies in 64
/// bits.
TENFOLD_DEVICE index_t wide_product(int a, int b) {
#ifdef __CUDA_ARCH__
    index_t product;
    asm("mul.wide.s32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
    return product;
#else
    return index_t{a} * b;
#endif
}

template <class T> TENFOLD_DEVICE T* moved(T* first, index_t bytes) {
    using byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
    return reinterpret_cast<T*>(reinterpret_cast<byte*>(first) + bytes);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
