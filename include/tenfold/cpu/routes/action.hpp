// What is done on the route that assignments take: running them, or explaining them. It is a value,
// so a formula's routes are compiled once for both, and for every policy.
#pragma once

#include <tenfold/cpu/runtime.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

struct action {
    void (*planned)(const action& self, graph& g);
    team_size team{};

    // To explain.
    explanation* into = nullptr;
    void (*note_call)(explanation& to, index_t length, call_note note) = nullptr;

    /// On the direct route.
    TENFOLD_INLINE void call(kernel run, const block& given, call_note note) const {
        if (into == nullptr) [[likely]]
            run(given);
        else note_call(*into, given.columns, note);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
