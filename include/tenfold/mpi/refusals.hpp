// The eager ops need all the elements in one place. Under MPI's policy each says so in a sentence.
#pragma once

#include <tenfold/mpi/policy.hpp>

// As in advice.hpp, the result is a scalar so that no second error follows.
#define TENFOLD_REFUSE(name)                                                                       \
    template <detail::host_policy Local, class... Arguments>                                       \
    auto name(const mpi::policy<Local>&, const Arguments&...) {                                    \
        static_assert(detail::never<Local>,                                                        \
                      "tenfold: " #name " does not work across processes; apply it to "            \
                      "x.local(), or to mpi::gather(world, x)");                                   \
        return detail::scalar_node<bool>(false);                                                   \
    }

namespace tenfold::inline TENFOLD_ABI {

TENFOLD_REFUSE(add_at)
TENFOLD_REFUSE(argsort)
TENFOLD_REFUSE(bincount)
TENFOLD_REFUSE(histogram)
TENFOLD_REFUSE(isin)
TENFOLD_REFUSE(masked_select)
TENFOLD_REFUSE(matmul)
TENFOLD_REFUSE(median)
TENFOLD_REFUSE(nonzero)
TENFOLD_REFUSE(nonzero_tuple)
TENFOLD_REFUSE(quantile)
TENFOLD_REFUSE(scatter)
TENFOLD_REFUSE(scatter_add)
TENFOLD_REFUSE(sort)
TENFOLD_REFUSE(sorted)
TENFOLD_REFUSE(topk)
TENFOLD_REFUSE(unique_all)
TENFOLD_REFUSE(unique_counts)
TENFOLD_REFUSE(unique_inverse)
TENFOLD_REFUSE(unique_values)

} // namespace tenfold::inline TENFOLD_ABI

#undef TENFOLD_REFUSE
