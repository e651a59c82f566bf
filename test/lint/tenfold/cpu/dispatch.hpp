// Takes the place of the library's header while clang-tidy looks at a test's own code. It compiles
// no kernel, and only evaluates constant expressions.
#pragma once

#include <tenfold/cpu/light/tie.hpp>
#include <tenfold/cpu/light/unrolled.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <bool Explains, node... Targets, node... Xs>
constexpr void dispatch(const action&, [[maybe_unused]] const assignment<Targets, Xs>&... all) {
    if constexpr (((census_of<Targets> + census_of<Xs>)+...).largest != unbounded && !Explains)
        run_unrolled(all...);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
