// A scan along the sharded axis: each process scans its rows, MPI scans their totals, and each
// process combines its rows with what came before them.
#pragma once

#include <tenfold/mpi/relay.hpp>
#include <tenfold/tensor/tie.hpp>

namespace tenfold::detail::sharding::inline TENFOLD_ABI {

/// A scanner whose results are the parts of its state.
template <class Scanner> struct unfinished_scanner : Scanner {
    template <class S> static TENFOLD_FUSED constexpr auto finish(const S& state) {
        if constexpr (Scanner::indexed) return state.value;
        else return state;
    }
    using state_type = decltype(std::declval<const Scanner&>().start(
        std::declval<typename Scanner::input_type>(), 0));
    using result_type = decltype(finish(std::declval<state_type>()));
};

/// Finishes a state, after combining it with that of the earlier rows if there are any.
template <class Scanner, int Part> struct carry_fn : on_complex_packs<> {
    static constexpr const char* name = "scan";
    template <class...> static constexpr bool takes_packs = Scanner::takes_packs;

    Scanner scanner;
    bool has_earlier;

    template <class P> TENFOLD_FUSED auto operator()(const P& earlier, const P& own) const {
        return result_of(earlier, own);
    }
    template <class P, class I>
    TENFOLD_FUSED auto operator()(const P& earlier, const I& earlier_at, const P& own,
                                  const I& at) const {
        return result_of(ranked<P, I>{earlier, earlier_at}, ranked<P, I>{own, at});
    }
    friend bool operator==(const carry_fn&, const carry_fn&) { return false; }

  private:
    template <class S> TENFOLD_FUSED auto result_of(const S& earlier, const S& own) const {
        S state = has_earlier ? scanner.combine(earlier, own) : own;
        if constexpr (Part == 0) return scanner.finish(state);
        else return scanner.position(state);
    }
};

/// A scanner has no identity, so an empty shard has no total.
template <class State> struct total {
    State state{};
    bool exists = false;
};

/// For each column, the state of the rows of all earlier processes.
template <class Scanner, std::invocable<index_t> F>
auto earlier_totals(collective_call& call, const Scanner& scanner, index_t columns, row_range own,
                    F last_row) {
    using item = total<std::invoke_result_t<F, index_t>>;
    std::vector<item> totals(static_cast<std::size_t>(columns));
    for (index_t k = 0; own.count() > 0 && k < columns; ++k)
        totals[static_cast<std::size_t>(k)] = {last_row(k), true};
    call.merge_earlier(std::span(totals), [&](const item& a, const item& b) {
        return a.exists && b.exists ? item{scanner.combine(a.state, b.state), true}
               : a.exists           ? a
                                    : b;
    });
    return totals;
}

/// Writes this process's rows of a scan, given the scan of those rows alone.
template <execution_policy Local, stored Rows, class Key, node Child, int Part>
void scan_across(collective_call& call, const Local& local, Rows& destination,
                 const basic_scan_node<Key, Child, Part>& n, const partition& by) {
    const row_range own = by.own();
    using scanner = unfinished_scanner<typename Key::type>;
    using state = typename scanner::state_type;
    const auto part = [&]<int P>(std::integral_constant<int, P>) {
        return scan_node<scanner, Child, P>(n.name, scanner{n.scanner}, Child(n.child), n.along);
    };
    const auto row_shape = with_extent(shape_of(n), 0, 1);
    const index_t columns = product(row_shape), last = (own.count() - 1) * columns;
    const auto as_row = [&](const auto& totals, auto field) {
        using T = std::remove_cvref_t<decltype(field(std::declval<state>()))>;
        dynamic_tensor<T, rank_v<Child>> row(uninitialized_t{},
                                             dynamic_extents<rank_v<Child>>(row_shape));
        std::ranges::transform(totals, row.begin(),
                               [&](const auto& item) { return field(item.state); });
        return hold(std::move(row));
    };
    const carry_fn<typename Key::type, Part> carry{{}, n.scanner, own.begin > 0};

    if constexpr (scanner::indexed) {
        const auto both = tenfold::eval(local, part(std::integral_constant<int, 0>{}),
                                        part(std::integral_constant<int, 1>{}));
        const auto& values = std::get<0>(both);
        const auto& at = std::get<1>(both);
        const auto totals = earlier_totals(call, n.scanner, columns, own, [&](index_t k) {
            return state{values.data()[last + k], at.data()[last + k] + own.begin};
        });
        tenfold::assign(local, destination,
                        make_map(carry, as_row(totals, [](const state& s) { return s.value; }),
                                 as_row(totals, [](const state& s) { return s.at; }), hold(values),
                                 tenfold::add(at, own.begin)));
    } else {
        const auto states = tenfold::eval(local, part(std::integral_constant<int, 0>{}));
        const auto totals = earlier_totals(call, n.scanner, columns, own,
                                           [&](index_t k) { return states.data()[last + k]; });
        tenfold::assign(
            local, destination,
            make_map(carry, as_row(totals, [](const state& s) { return s; }), hold(states)));
    }
}

template <execution_policy Local, stored Rows, class Key, node Child>
    requires(!Key::type::is_associative)
void scan_across(collective_call& call, const Local& local, Rows& destination,
                 const basic_scan_node<Key, Child, 0>& n, const partition& by) {
    auto last = rows_like(n, 0);
    const auto scanned = relayed_scan(call, local, n.scanner.op, n.child, by, last);
    tenfold::assign(local, destination, scanned(slice(scanned.extent(0) - n.extent(0), _)));
}

} // namespace tenfold::detail::sharding::inline TENFOLD_ABI
