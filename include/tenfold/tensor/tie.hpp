// Several results from one evaluation: `eval(a, b)` and `assign(tie(x, y), a, b)`.
#pragma once

#include <tenfold/ops/options.hpp>
#include <tenfold/tensor/assign.hpp>

#include <tuple>

/// @page evaluating

namespace tenfold {

/// What `tie` gives. It refers to tensors, and holds views by value.
template <class... Destinations> struct tied {
    std::tuple<Destinations...> destinations;
};

namespace detail::inline TENFOLD_ABI {

template <class D>
using tied_t = std::conditional_t<std::is_lvalue_reference_v<D>, D, std::remove_cvref_t<D>>;

/// One of several assignments, checked but not yet run. A tensor that changes its shape is written
/// in new storage, as the old may be an operand.
template <class Destination, node X> class pending {
    static constexpr bool may_resize =
        takes_shape<Destination, X> && !extents_t<Destination>::is_static;
    struct nothing {};

  public:
    constexpr pending(Destination& destination, X source)
        : destination_(destination), source_(std::move(source)) {
        if constexpr (takes_shape<Destination, X>) {
            [[maybe_unused]] const auto extents = extents_taken<extents_t<Destination>>(source_);
            if constexpr (may_resize) {
                resizes_ = extents.shape() != shape_of(destination);
                if (resizes_) fresh_ = Destination(uninitialized_t{}, extents);
            }
        }
    }

    template <execution_policy Policy> constexpr auto checked() {
        const auto target = [&] {
            if constexpr (may_resize) return target_of(resizes_ ? fresh_ : destination_);
            else return target_of(destination_);
        }();
        check_store<Policy>(target, source_);
        return assignment_of(target, source_);
    }

    constexpr void commit() {
        if constexpr (may_resize)
            if (resizes_) destination_ = std::move(fresh_);
    }

  private:
    Destination& destination_;
    X source_;
    std::conditional_t<may_resize, Destination, nothing> fresh_{};
    bool resizes_ = false;
};

template <class Destination, operand_like X> constexpr auto prepare(Destination& to, const X& x) {
    auto source = source_of<value_t<Destination>>(x);
    if constexpr (!stored<Destination>) return prepare(to.viewed(), to.unreshaped(source));
    else return pending<Destination, decltype(source)>(to, std::move(source));
}

/// Calls `action` with the assignments whose types leave them something to write.
template <class Action, class... Targets, class... Xs>
constexpr auto with_writers(Action action, const assignment<Targets, Xs>&... all) {
    constexpr auto if_it_writes = []<class Target, class X>(const assignment<Target, X>& one) {
        if constexpr (may_write<Target, X>) return std::tie(one);
        else return std::tuple{};
    };
    return std::apply(action, std::tuple_cat(if_it_writes(all)...));
}

template <class Tied, class... Xs> constexpr void require_one_each() {
    static_assert(std::tuple_size_v<decltype(Tied::destinations)> == sizeof...(Xs),
                  "tenfold: a tie needs one right side for each destination");
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// Destinations for `assign`: named tensors, and views whether named or not. They must not overlap
/// each other. A selection by a mask or by index tensors does not compile.
template <detail::destination... Destinations> constexpr auto tie(Destinations&&... destinations) {
    static_assert(
        ((std::is_lvalue_reference_v<Destinations> ||
          !detail::owned_in<Destinations, detail::memory_t<Destinations>>) &&
         ...),
        "tenfold: a temporary tensor cannot be tied: what is assigned to it would be lost");
    static_assert(
        !(detail::selection<Destinations> || ...),
        "tenfold: a mask or index tensors cannot be tied; assign through each on its own");
    return tied<detail::tied_t<Destinations>...>{{std::forward<Destinations>(destinations)...}};
}

/// Assigns all at once: every right side sees the old values of every destination.
template <execution_policy Policy, class... Destinations, detail::operand_like... Xs>
constexpr void assign(const Policy& policy, tied<Destinations...> to, const Xs&... xs) {
    detail::require_one_each<decltype(to), Xs...>();
    const auto run = [&](auto... all) {
        detail::with_writers(
            [&](const auto&... writers) {
                if constexpr (sizeof...(writers) > 0) policy.evaluate(writers...);
            },
            all.template checked<Policy>()...);
        (all.commit(), ...);
    };
    if constexpr (sizeof...(Destinations) == sizeof...(Xs))
        std::apply([&](auto&... each) { run(detail::prepare(each, xs)...); }, to.destinations);
}

template <execution_policy Policy, class... Destinations, expression Values, expression Indices>
constexpr void assign(const Policy& policy, tied<Destinations...> to,
                      const with_indices<Values, Indices>& both) {
    tenfold::assign(policy, to, both.values, both.indices);
}

/// @unlisted
template <class First, class... Destinations, class... Xs>
constexpr void assign(tied<First, Destinations...> to, const Xs&... xs) {
    tenfold::assign(detail::default_policy<detail::memory_t<First>>, to, xs...);
}

/// A `std::tuple` of new tensors. Results that loop over one shape share a pass over memory, and a
/// reduction or scan that several hold runs once.
template <execution_policy Policy, expression A, expression B, expression... More>
constexpr auto eval(const Policy& policy, const A& a, const B& b, const More&... more) {
    std::tuple results{
        detail::result_under_t<Policy, A>(detail::uninitialized_t{}, detail::extents_of(a), policy),
        detail::result_under_t<Policy, B>(detail::uninitialized_t{}, detail::extents_of(b), policy),
        detail::result_under_t<Policy, More>(detail::uninitialized_t{}, detail::extents_of(more),
                                             policy)...};
    std::apply(
        [&](auto&... each) { tenfold::assign(policy, tenfold::tie(each...), a, b, more...); },
        results);
    return results;
}

template <expression A, expression B, expression... More>
constexpr auto eval(const A& a, const B& b, const More&... more) {
    return tenfold::eval(detail::default_policy<detail::joint_memory_t<A, B, More...>>, a, b,
                         more...);
}

/// `{values, indices}` of `cummin` or `cummax`, from one scan.
template <execution_policy Policy, expression Values, expression Indices>
constexpr auto eval(const Policy& policy, const with_indices<Values, Indices>& both) {
    auto [values, indices] = tenfold::eval(policy, both.values, both.indices);
    return with_indices{std::move(values), std::move(indices)};
}

template <expression Values, expression Indices>
constexpr auto eval(const with_indices<Values, Indices>& both) {
    return tenfold::eval(detail::default_policy<detail::memory_t<Values>>, both);
}

/// The plan that `assign(policy, to, xs...)` runs.
template <execution_policy Policy, class... Destinations, detail::operand_like... Xs>
explanation explain(const Policy& policy, tied<Destinations...> to, const Xs&... xs) {
    detail::require_one_each<decltype(to), Xs...>();
    const auto narrate = [&](auto... all) {
        return detail::with_writers(
            [&](const auto&... writers) {
                if constexpr (sizeof...(writers) > 0) return policy.explain(writers...);
                else return explanation{.text = "0 stages: every result is empty\n"};
            },
            all.template checked<Policy>()...);
    };
    return std::apply([&](auto&... each) { return narrate(detail::prepare(each, xs)...); },
                      to.destinations);
}

/// @unlisted
template <class First, class... Destinations, detail::operand_like... Xs>
explanation explain(tied<First, Destinations...> to, const Xs&... xs) {
    return tenfold::explain(detail::default_policy<detail::memory_t<First>>, to, xs...);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
