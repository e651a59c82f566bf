// A formula as a function of an element's number, which is what Thrust and CUB iterate over.
#pragma once

#include <tenfold/cuda/kernels/general_lanes.hpp>
#include <tenfold/cuda/planner.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Iterators are copied about, so this holds only as many strides as the types allow loops. The
/// stages that the formula reads have run.
template <class Formula, int Loops, int Indirections> class element_reader {
  public:
    static constexpr int count = Formula::operands;

    explicit element_reader(const Formula& formula) : formula_(formula) {}

    /// Takes its operands from a stage that is one line, or has one in each row.
    void locate(const schedule& p, int id, std::byte* scratch, fault_record* faults) {
        loops_ = p[id].nest.loops + p[id].nest.row_loops;
        table_.faults = faults;
        indirection_list<max_loops> indirections{table_.indirections.begin()};
        for (int k = 0; k < loops_; ++k) extent_[k] = radix(p[id].nest.extent[k]);
        for (int i = 0; i < count; ++i) {
            const auto o = translated(p, id, p.g[id].first[i], scratch, indirections);
            table_.operands[i] = {o.mode, o.through, none, o.data, o.offset, 0, o.range, {}};
            for (int k = 0; k < loops_; ++k) table_.operands[i].stride[k] = o.stride[k];
        }
    }

    TENFOLD_DEVICE typename Formula::type operator()(index_t number) const {
        locator at{table_, {}};
        TENFOLD_UNROLL
        for (int k = 0; k < Loops; ++k)
            if (k < loops_)
                at.index[k] = k + 1 < least(loops_, Loops) ? extent_[k].take_digit(number) : number;
        return formula_.template run<0>(general_lanes<locator>(at))[0];
    }

  private:
    using link = device_indirection<max_loops>;
    struct nothing {
        link* begin() const { return nullptr; }
    };
    struct table {
        static constexpr bool has_indirections = Indirections > 0;

        array<device_operand<Loops>, count> operands;
        std::conditional_t<has_indirections, array<link, Indirections>, nothing> indirections;
        fault_record* faults;

        template <class T, int Operand> TENFOLD_DEVICE const T* data() const {
            return static_cast<const T*>(operands[Operand].data);
        }
    };
    struct locator {
        static constexpr int lanes = 1;

        const table& line;
        dims<Loops> index;

        template <int Operand> TENFOLD_DEVICE index_t position(int) const {
            index_t result = line.operands[Operand].offset;
            TENFOLD_UNROLL
            for (int k = 0; k < Loops; ++k) result += index[k] * line.operands[Operand].stride[k];
            return result;
        }
    };

    Formula formula_;
    int loops_ = 0;
    array<radix, Loops> extent_{};
    table table_{};
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
