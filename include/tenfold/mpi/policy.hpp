// The policy that evaluates over processes.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/mpi/communicator.hpp>

/// @page mpi MPI
/// Every process makes each call, and an error is thrown on all of them. Any call throws
/// `mpi_error` if MPI fails. See [the guide](../mpi.md).

namespace tenfold {
namespace detail {

template <std::same_as<sharded_memory> Memory>
struct memory_traits<Memory> : memory_traits<host_memory> {
    static_assert(is_true<!std::same_as<Memory, sharded_memory>>,
                  "tenfold: this op does not work across processes; apply it to x.local(), or to "
                  "mpi::gather(world, x)");
};

} // namespace detail

namespace mpi::inline TENFOLD_ABI {

/// What `over` gives, with the `rank()` of this process and the `size()` of the communicator. Every
/// process must make each call that names it, in the same order.
template <detail::host_policy Local> struct policy {
    using memory_type = detail::sharded_memory;

    std::shared_ptr<const detail::sharding::communicator> group;
    Local local;

    int rank() const { return group->rank; }
    int size() const { return group->size; }
};

/// The policy for a duplicate of the communicator. Each process evaluates its rows under `local`,
/// such as `par`.
/// @call over(MPI_Comm communicator, policy local = seq)
/// @throws mpi_error before `MPI_Init`, or after `MPI_Finalize`.
/// @throws value_error if the communicator is null, or an intercommunicator.
template <detail::host_policy Local = sequenced_policy>
policy<Local> over(MPI_Comm communicator, const Local& local = {}) {
    return {std::make_shared<const detail::sharding::communicator>(communicator), local};
}

} // namespace mpi::inline TENFOLD_ABI
} // namespace tenfold
