// A policy that can send small inputs to the planner too, so that tests reach all of it.
#pragma once

#include <tenfold/tenfold.hpp>

template <tenfold::execution_policy Base = tenfold::sequenced_policy> struct either_way : Base {
    bool plans = false;
    tenfold::detail::cpu::team_size team{};

    template <class... Assignments> void evaluate(const Assignments&... all) const {
        dispatch<false>(nullptr, all...);
    }

    template <class... Assignments> tenfold::explanation explain(const Assignments&... all) const {
        tenfold::explanation result;
        dispatch<true>(&result, all...);
        return result;
    }

  private:
    template <bool Explains, class... Assignments>
    void dispatch(tenfold::explanation* into, const Assignments&... all) const {
        namespace cpu = tenfold::detail::cpu;
        tenfold::detail::arena memory;
        tenfold::detail::graph g{memory};
        cpu::action how{Explains ? cpu::explain_alone : cpu::run_alone, team,
                        plans && sizeof...(all) == 1 ? &g : nullptr, into, cpu::note_stage};
#ifdef _OPENMP
        how.planned = Explains ? cpu::explain_in_team : cpu::run_in_team;
#endif
        cpu::dispatch<Explains>(how, all...);
    }
};

inline constexpr either_way<> always_planned{{}, true};
