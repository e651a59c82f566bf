// The reductions and scans that one call has computed, so that each is computed and sent once.
#pragma once

#include <tenfold/expr/same.hpp>
#include <tenfold/mpi/collective.hpp>
#include <tenfold/tensor/tensor.hpp>

namespace tenfold::detail::sharding::inline TENFOLD_ABI {

class stored_results {
  public:
    /// The elements that compute(work) gives, for a node of the whole expression. `local_work()` is
    /// the stage that this process runs for it.
    template <node N, std::invocable Work, class Compute>
    const value_t<N>* of(collective_call& call, const N& n, bool is_split, Work local_work,
                         Compute compute) {
        using work_type = std::invoke_result_t<Work>;
        const auto result_of = [](const entry& e) {
            return static_cast<const value_t<N>*>(e.result);
        };
        const void* const type = &type_tag<work_type>;
        for (const entry& e : entries_)
            if (e.node == &n && e.type == type) return result_of(e);

        const auto work = std::make_shared<const work_type>(local_work());
        for (entry e : entries_) {
            // Operands that differ look the same where their shards are empty, so all must agree.
            if (e.type != type || e.is_split != is_split ||
                !call.holds_on_all(same_tree(*static_cast<const work_type*>(e.work.get()), *work)))
                continue;
            e.node = &n;
            return result_of(entries_.emplace_back(std::move(e)));
        }
        const auto result = std::make_shared<const dynamic_tensor<value_t<N>, 1>>(compute(*work));
        entries_.push_back({&n, type, is_split, work, result, result->data()});
        return result->data();
    }

  private:
    struct entry {
        const void *node, *type;
        bool is_split;
        std::shared_ptr<const void> work, owner;
        const void* result;
    };
    std::vector<entry> entries_;
};

} // namespace tenfold::detail::sharding::inline TENFOLD_ABI
