// The back end `mpi`: operands of rank 3 are sharded unevenly, and results are gathered.
#pragma once

#include "op.hpp"

#include <tenfold/mpi.hpp>

namespace opdb::inline OPDB_NAMESPACE {

struct backend {
    static constexpr std::array names{"mpi"};

    using policy_type = tenfold::mpi::policy<tenfold::sequenced_policy>;
    static const policy_type& world() {
        static const auto all = tenfold::mpi::over(MPI_COMM_WORLD);
        return all;
    }

    std::string_view name;
    policy_type policy = world();

    template <class T> const T* place(const operand& x) const {
        return static_cast<const T*>(x.memory.get()) + x.offset;
    }

    /// An operand that is broadcast along axis 0 stays whole.
    template <tenfold::expression View> auto spread(const View& whole, const sample& s) const {
        const index_t rows = whole.extent(0), processes = policy.size();
        const auto turn = static_cast<index_t>(std::hash<std::string>{}(s.label) % 3);
        const auto start = [&](index_t k) {
            const index_t left = processes - k;
            return turn == 0   ? rows * k / processes
                   : turn == 1 ? rows * k * k / (processes * processes)
                               : rows - rows * left * left / (processes * processes);
        };
        const auto own = whole(tenfold::slice(start(policy.rank()), start(policy.rank() + 1)));
        if (rows == s.x.extents[0]) return tenfold::mpi::shard(policy, own);
        using result = decltype(tenfold::mpi::shard(policy, own));
        return result(typename result::extents_type(tenfold::detail::shape_of(whole)),
                      {whole.data(), tenfold::detail::strides_of(whole), nullptr, nullptr});
    }

    template <tenfold::expression X> void fetch(const X& x, run& into) const {
        into.add(tenfold::mpi::gather(policy, x));
    }

    template <tenfold::expression X> bool supports(const X&) const {
        return tenfold::detail::sharded<X>;
    }
};

} // namespace opdb::inline OPDB_NAMESPACE
