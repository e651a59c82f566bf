// The policy that evaluates over processes.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/mpi/communicator.hpp>

namespace tenfold {
namespace detail {

template <std::same_as<sharded_memory> Memory>
struct memory_traits<Memory> : memory_traits<host_memory> {
    static_assert(is_true<!std::same_as<Memory, sharded_memory>>,
                  "tenfold: this op does not work across processes; apply it to x.local(), or to "
                  "mpi::gather(world, x)");
};

inline namespace TENFOLD_ABI {

/// Brings nonzero and masked_select to that message.
template <execution_policy Policy, expression Mask>
    requires std::same_as<typename Policy::memory_type, sharded_memory>
auto true_indices(const Policy&, const Mask&) {
    return tensor_under_t<Policy, index_t, extents<dyn, rank_v<Mask>>>();
}

} // namespace TENFOLD_ABI
} // namespace detail

namespace mpi::inline TENFOLD_ABI {

/// Every process of the communicator must make each call that names this policy, in the same order.
template <detail::host_policy Local> struct policy {
    using memory_type = detail::sharded_memory;

    std::shared_ptr<const detail::sharding::communicator> group;
    Local local;

    int rank() const { return group->rank; }
    int size() const { return group->size; }
};

/// Duplicates the communicator. Each process evaluates its rows under `local`, such as `par`.
template <detail::host_policy Local = sequenced_policy>
policy<Local> over(MPI_Comm communicator, const Local& local = {}) {
    return {std::make_shared<const detail::sharding::communicator>(communicator), local};
}

} // namespace mpi::inline TENFOLD_ABI
} // namespace tenfold
