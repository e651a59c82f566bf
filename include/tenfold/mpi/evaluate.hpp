// eval and assign under an MPI policy.
#pragma once

#include <tenfold/algorithm/update_where.hpp>
#include <tenfold/mpi/shard.hpp>

/// @page mpi

namespace tenfold {
namespace detail::sharding::inline TENFOLD_ABI {

template <host_policy Local, node X> auto evaluated(localizer<Local>& localize, const X& x) {
    const split by = localize.split_of(x);
    using result_extents = std::conditional_t<sharded<X>, rows_extents<extents_t<X>>, extents_t<X>>;
    tensor_under_t<Local, value_t<X>, result_extents> rows(
        uninitialized_t{}, result_extents(extents_for_rows(x, own_rows(x, by)).shape()));
    auto destination = dense_view<host_memory>(rows.data(), extents_of(rows));
    localize.write(destination, x);
    if constexpr (rank_v<X> == 0 || !sharded<X>) return rows;
    else return joined(extents_of(x), by, std::move(rows));
}

/// The trees outlive the localizer, which knows their nodes by address.
template <host_policy Local, expression... Xs>
auto evaluate_all(const mpi::policy<Local>& world, const Xs&... xs) {
    return collective_call::run("eval", *world.group, [&](collective_call& call) {
        return [&](const auto&... trees) {
            localizer localize(call, world.local);
            return std::tuple<decltype(evaluated(localize, trees))...>{
                evaluated(localize, trees)...};
        }(hold(xs)...);
    });
}

} // namespace detail::sharding::inline TENFOLD_ABI

namespace detail::inline TENFOLD_ABI {

/// No process writes until all have their mask and operand.
template <host_policy Local, expression X, node Mask, node Operand, class Update>
void update_where(by_policy, const mpi::policy<Local>& world, const X& x, const Mask& mask,
                  const Operand& operand, Update update) {
    sharding::collective_call::run("assign", *world.group, [&](sharding::collective_call& call) {
        sharding::localizer localize(call, world.local);
        const sharding::split by = localize.split_of(hold(x));
        // The rows of an operand that lies along the first axis of x, and else all of it.
        const auto value_of = [&]<node N>(const N& n, bool is_along) {
            const sharding::split own = is_along ? by : nullptr;
            if (sharding::common_split("assign", own, localize.split_of(n)) != own)
                sharding::refuse_to_move("assign", "the destination is whole");
            return evaluated_aside(world.local, localize(n, sharding::own_rows(n, own)));
        };
        const auto flags = value_of(mask, rank_v<Mask> > 0);
        const auto value =
            value_of(operand, rank_v<Operand> == rank_v<X> &&
                                  sharding::all_rows(operand).end == sharding::all_rows(x).end);
        call.holds_on_all(true);
        if constexpr (sharded<X>)
            update_where(by_policy{}, world.local, x.local(), flags, value, update);
        else update_where(by_policy{}, world.local, x, flags, value, update);
        return true;
    });
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family collective
/// @throws shape_error if the formula would move rows between processes, or passes MPI's limit of
/// 2^31 - 1 on a count.
/// @throws value_error if a tensor was sharded over other processes than the policy's.

/// An `mpi::tensor`; or for rank 0 an ordinary tensor, with the same value on every process.
/// @like collective
template <detail::host_policy Local, expression X>
auto eval(const mpi::policy<Local>& world, const X& x) {
    return std::get<0>(detail::sharding::evaluate_all(world, x));
}

/// A std::tuple of those. A reduction across processes that several hold runs once.
template <detail::host_policy Local, expression A, expression B, expression... More>
auto eval(const mpi::policy<Local>& world, const A& a, const B& b, const More&... more) {
    return detail::sharding::evaluate_all(world, a, b, more...);
}

template <detail::host_policy Local, expression Values, expression Indices>
auto eval(const mpi::policy<Local>& world, const with_indices<Values, Indices>& both) {
    auto [values, indices] = detail::sharding::evaluate_all(world, both.values, both.indices);
    return with_indices{std::move(values), std::move(indices)};
}

/// Writes through an `mpi::tensor`, as through a view.
/// @like collective
/// @throws shape_error if x does not broadcast to the destination.
template <detail::host_policy Local, class T, index_t... Es, detail::operand_like X>
void assign(const mpi::policy<Local>& world, const mpi::tensor<T, Es...>& destination, const X& x) {
    namespace sharding = detail::sharding;
    sharding::collective_call::run("assign", *world.group, [&](sharding::collective_call& call) {
        const auto tree = tenfold::broadcast_to(
            detail::hold(detail::source_of<std::remove_const_t<T>>(x)), destination.shape());
        sharding::localizer localize(call, world.local);
        const sharding::split by = localize.split_of(destination.as_node());
        if (sharding::common_split("assign", by, localize.split_of(tree)) != by)
            sharding::refuse_to_move("assign", "the destination is whole");
        tenfold::assign(world.local, destination.local(),
                        localize(tree, sharding::own_rows(destination, by)));
        return true;
    });
}

/// @unlisted
template <detail::host_policy Local, class Indices, class Source, class Extents,
          detail::operand_like X>
void assign(const mpi::policy<Local>&, const detail::gather_node<Indices, Source, Extents>&,
            const X&) {
    static_assert(detail::is_true<!detail::node<Source>>,
                  "tenfold: assignment through index tensors does not work across processes; "
                  "apply it to x.local()");
}

/// Assigns to an ordinary tensor or view what is the same on every process, such as `mean(x, 0)`.
template <detail::host_policy Local, detail::destination Destination, detail::operand_like X>
    requires(!detail::selection<Destination>)
void assign(const mpi::policy<Local>& world, Destination&& destination, const X& x) {
    namespace sharding = detail::sharding;
    sharding::collective_call::run("assign", *world.group, [&](sharding::collective_call& call) {
        const auto tree = detail::hold(detail::source_of<detail::value_t<Destination>>(x));
        sharding::localizer localize(call, world.local);
        if (localize.split_of(tree)) sharding::refuse_to_move("assign", "the destination is whole");
        tenfold::assign(world.local, destination, localize(tree, sharding::all_rows(tree)));
        return true;
    });
}

} // namespace TENFOLD_ABI
} // namespace tenfold
