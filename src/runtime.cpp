// The part of tenfold::precompiled that every program needs: the planner and the run time.
#define TENFOLD_SOURCE
#include <tenfold/once/runtime.hpp>

namespace tenfold::detail {

template cells format_reals(std::span<const float>, const std::ostream&, bool);
template cells format_reals(std::span<const double>, const std::ostream&, bool);
template cells format_reals(std::span<const long double>, const std::ostream&, bool);

#ifdef TENFOLD_HAS_SIMD
#define TENFOLD_SHUFFLES(size)                                                                     \
    template cpu::corner cpu::pack_shuffled<size>(void*, const void*, const rectangle&);           \
    template index_t cpu::interleave_shuffled<size>(void*, const column_list&, index_t, index_t)
TENFOLD_SHUFFLES(1);
TENFOLD_SHUFFLES(2);
TENFOLD_SHUFFLES(4);
TENFOLD_SHUFFLES(8);
#endif

} // namespace tenfold::detail
