// A small graph whose stages are each a single block runs as it is, stage after stage. Planning it
// would find the same blocks, and take longer than running them.
#pragma once

#include <tenfold/cpu/plane.hpp>
#include <tenfold/cpu/schedule.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

class untiled_runner {
  public:
    /// The graph is small, and its equal stages have been found.
    explicit untiled_runner(const schedule& p) : p_(p), g_(p.g) {}

    /// Returns false, having run nothing, if the graph needs a plan.
    bool run() {
        for (int id = 0; id < g_.stage_count; ++id)
            if (runs(id) && !prepare(id)) return false;
        // Siblings read no stage, so they can go first.
        for (int id = 0; id < g_.stage_count; ++id)
            if (runs(id) && kernels_of(g_[id]).siblings != nullptr) run_siblings(g_[id]);
        for (int id = 0; id < g_.stage_count; ++id) {
            const blocking& b = p_.blockings[id];
            if (runs(id) && b.runs_with == none)
                (b.is_across ? kernels_of(g_[id]).across : kernels_of(g_[id]).along)(block_of(id));
        }
        return true;
    }

  private:
    static constexpr int most_operands = 24;

    const schedule& p_;
    const graph& g_;
    index_t used_ = 0;
    alignas(storage_alignment) std::byte results_[std::size_t{shared_stack_bytes}];
    alignas(storage_alignment) std::byte states_[std::size_t{stack_bytes}];

    bool runs(int id) const { return g_[id].readers > 0 && g_[id].twin == id; }
    block& block_of(int id) const { return p_.blocks[id].given; }

    bool prepare(int id) {
        const stage& s = g_[id];
        const stage_kernels& kernels = kernels_of(s);
        if (s.scans() || s.joins() || s.is_result != (id == g_.last()) ||
            s.port_count() > most_operands || (s.reduces() && s.reduced == 0 && s.rank > 0))
            return false;

        array<laid_out, most_operands> operands;
        for (int k = 0; k < s.port_count(); ++k) {
            const operand& o = s.first[k];
            if (!o.is_affine() || o.range != nullptr || o.element->construct != nullptr)
                return false;
            const index_t size = o.element->size;
            const void* data = o.data;
            if (o.from == source::stage && o.stage != id) {
                if (!runs(g_[o.stage].twin)) return false;
                data = block_of(g_[o.stage].twin).output;
            } else if (o.from == source::stage) {
                data = results_ + used_;
                used_ += round_up(s.result_size(s.shape) * size, storage_alignment);
                if (used_ > shared_stack_bytes) return false;
            }
            operands[k] = {static_cast<const std::byte*>(data) + o.offset * size, size,
                           o.stride.begin()};
        }

        stream* const streams = p_.streams + (s.first - g_.operands);
        const plane found = find_plane({s.rank,
                                        s.shape.begin(),
                                        s.reduced,
                                        {operands.begin(), operands.begin() + s.port_count()},
                                        1,
                                        kernels.lanes,
                                        s.is_result},
                                       streams);
        if (!found ||
            (found.is_across &&
             divide_up(found.columns, kernels.lanes) * kernels.across_state->size > stack_bytes))
            return false;
        (new (&block_of(id)) block(found.block_of(s.code, streams, s.input_count)))->states =
            states_;
        p_.blockings[id].is_across = found.is_across;
        p_.blockings[id].runs_with = none;
        return true;
    }

    void run_siblings(const stage& reader) const {
        const sibling_kernel& joint = *kernels_of(reader).siblings;
        array<const block*, most_siblings> blocks;
        for (int k = 0; k < joint.count; ++k) {
            const int id = reader.first[joint.operands[k]].stage;
            blocks[k] = &block_of(id);
            if (p_.blockings[id].is_across || p_.blockings[id].runs_with != none ||
                blocks[k]->rows != blocks[0]->rows || blocks[k]->columns != blocks[0]->columns)
                return;
        }
        for (int k = 0; k < joint.count; ++k)
            p_.blockings[reader.first[joint.operands[k]].stage].runs_with = 0;
        joint.run(blocks.begin());
    }
};

/// Not inlined, so that its scratch and that of a plan are never on the stack together.
[[gnu::noinline]] inline bool run_untiled(const schedule& p) {
    return is_small(p.g, budget) && untiled_runner(p).run();
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
