// assign, eval and explain: the checks that come before any back end runs.
#pragma once

#include <tenfold/tensor/memory.hpp>

#define TENFOLD_LOST_ASSIGNMENT                                                                    \
    "tenfold: assigning to a temporary tensor changes nothing; assign to a named one, or a view "  \
    "of it"

/// @page evaluating Evaluating and assigning
/// These run formulas, and so also throw what an op throws "at evaluation".
/// [The guide](../reference.md#assignment) has the rules of `=`, and the policies.

namespace tenfold {

/// Where and how an evaluation runs, such as `seq`.
template <class P>
concept execution_policy = !expression<P> && requires { typename P::memory_type; };

namespace detail {

/// Selects the constructor of a tensor that does not initialise trivial elements.
struct uninitialized_t {};

inline namespace TENFOLD_ABI {

/// A tensor in the memory that a policy works in.
template <execution_policy Policy, class T, class Extents>
using tensor_under_t =
    typename memory_traits<typename Policy::memory_type>::template tensor_type<T, Extents>;
template <execution_policy Policy, expression X>
using result_under_t = tensor_under_t<Policy, value_t<X>, extents_t<X>>;

/// The elements of a tensor or view, to be written.
template <stored X> TENFOLD_INLINE constexpr auto target_of(X& x) {
    using element = std::remove_pointer_t<decltype(data_of(x))>;
    static_assert(
        !std::is_const_v<element>,
        "tenfold: the destination is read-only: it is const, a broadcast or a sliding window");
    return operand_node<element, extents_t<X>, memory_t<X>>(data_of(x), extents_of(x),
                                                            strides_of(x));
}

/// The right side of an assignment to elements of type T.
template <class T, operand_like X> TENFOLD_INLINE constexpr decltype(auto) source_of(const X& x) {
    static_assert(is_true<converts_upward<operand_value_t<X>, T>>,
                  "tenfold: assignment does not convert downward (complex, floating, integer, "
                  "bool); use cast<T>");
    return pass_as<T>(x);
}

template <class From, class To> constexpr void require_fit() {
    constexpr bool fits = broadcastable_to<From, To>, has_more_axes = From::rank > To::rank;
    static_assert(fits || !has_more_axes,
                  "tenfold: the right side has more axes than the destination; reduce, index or "
                  "reshape it first");
    static_assert(fits || has_more_axes,
                  "tenfold: the static shape of the right side does not fit the destination");
}
template <class From, class To> constexpr void require_same_shape() {
    static_assert(From::rank == To::rank,
                  "tenfold: a tensor takes an expression of its own rank, or a scalar; "
                  "reshape that, reduce with keepdims, or broadcast it with x(ellipsis) = ...");
    static_assert(From::rank != To::rank || may_be_equal<From, To>(),
                  "tenfold: the static shapes of the tensor and the right side differ");
}

/// Whether assigning an X gives the destination X's shape, rather than broadcasting X.
template <class Destination, class X>
concept takes_shape =
    stored<Destination> && std::remove_cvref_t<Destination>::owns_elements && (rank_v<X> > 0);

/// The extents that a tensor has after `x` is assigned to it.
template <class Extents, node X> TENFOLD_INLINE constexpr Extents extents_taken(const X& x) {
    require_same_shape<extents_t<X>, Extents>();
    if constexpr (may_be_equal<extents_t<X>, Extents>()) {
        if (!Extents::admits(shape_of(x)))
            fail<shape_error>("assign: shape ", shape_of(x),
                              " does not fit the tensor's static extents ", Extents::statics,
                              ", where -1 is any");
        return Extents(shape_of(x));
    } else {
        return {};
    }
}

/// Checks `destination = x`. Returns whether there is anything to write.
template <execution_policy Policy, node Target, node X>
TENFOLD_INLINE constexpr bool check_store(const Target& destination, const X& x) {
    require_fit<extents_t<X>, extents_t<Target>>();
    static_assert(is_true<!sharded<X>>, "tenfold: a sharded expression needs its policy: "
                                        "eval(world, x), or mpi::gather(world, x)");
    static_assert(
        sharded<X> ||
        std::same_as<
            typename joint_memory<joint_memory_t<Target, X>, typename Policy::memory_type>::type,
            memory_t<Target>>);
    if (!broadcasts_to(shape_of(x), shape_of(destination)))
        fail<shape_error>("assign: shape ", shape_of(x),
                          " does not broadcast to the destination's shape ", shape_of(destination));
    return !destination.empty();
}

/// Whether the types allow `Target = X` and leave it something to do. If not, no loop is
/// instantiated.
template <class Target, class X>
concept may_write = !sharded<X> && !statically_empty<Target> && !statically_empty<X> &&
                    broadcastable_to<extents_t<X>, extents_t<Target>> &&
                    !std::is_const_v<std::remove_pointer_t<decltype(Target::first)>>;

template <execution_policy Policy, node Target, node X>
TENFOLD_INLINE constexpr void store([[maybe_unused]] const Policy& policy,
                                    const Target& destination, const X& x) {
    if (!check_store<Policy>(destination, x)) return;
    if constexpr (may_write<Target, X>) policy.evaluate(assignment_of(destination, x));
}

template <execution_policy Policy, node Target, node X>
explanation explain_store([[maybe_unused]] const Policy& policy, const Target& destination,
                          const X& x) {
    [[maybe_unused]] const bool writes = check_store<Policy>(destination, x);
    if constexpr (may_write<Target, X>)
        if (writes) return policy.explain(assignment_of(destination, x));
    return {.text = concatenate("0 stages: the result, of shape ", shape_of(destination),
                                ", is empty\n")};
}

/// A tensor's elements before they have storage.
template <class T, class Memory, class Extents> constexpr auto unallocated(const Extents& extents) {
    return operand_node<T, Extents, Memory>(nullptr, extents, extents.strides());
}

/// The extents of a Tensor that is made from `x`.
template <stored Tensor, node X>
TENFOLD_INLINE constexpr extents_t<Tensor> extents_of_new([[maybe_unused]] const X& x) {
    if constexpr (takes_shape<Tensor, X>) {
        return extents_taken<extents_t<Tensor>>(x);
    } else {
        static_assert(extents_t<Tensor>::is_static,
                      "tenfold: a scalar gives a tensor no shape; use full(value, extents...)");
        return {};
    }
}

/// A new tensor with the value of `x`.
template <stored Tensor, execution_policy Policy, operand_like X>
TENFOLD_INLINE constexpr Tensor evaluated(const Policy& policy, const X& x) {
    const auto& source = source_of<value_t<Tensor>>(x);
    Tensor result(uninitialized_t{}, extents_of_new<Tensor>(source), policy);
    store(policy, target_of(result), source);
    return result;
}

/// The same for an op's own use, which must fit a small stack.
template <execution_policy Policy, expression X>
auto evaluated_aside(const Policy& policy, const X& x) {
    using T = value_t<X>;
    constexpr bool is_small = extents_t<X>::static_size <= most_hidden_bytes / index_t{sizeof(T)};
    using extents = std::conditional_t<is_small, extents_t<X>, dynamic_extents<rank_v<X>>>;
    return evaluated<tensor_under_t<Policy, T, extents>>(policy, x);
}

/// Gives a tensor new storage if its shape is to change. The old may be an operand, so it is freed
/// last. Only the test for that is compiled at each assignment.
template <stored Tensor> class resizer {
  public:
    TENFOLD_INLINE constexpr resizer(Tensor& destination, const extents_t<Tensor>& extents)
        : destination_(destination), written_(&destination) {
        if (extents.shape() != shape_of(destination)) [[unlikely]]
            written_ = make(&fresh_, extents);
    }
    resizer(const resizer&) = delete;
    resizer& operator=(const resizer&) = delete;
    TENFOLD_INLINE constexpr ~resizer() {
        if (written_ != &destination_) [[unlikely]]
            finish(&fresh_, is_done_ ? &destination_ : nullptr);
    }

    TENFOLD_INLINE constexpr auto target(const extents_t<Tensor>& extents) const {
        return operand_node<value_t<Tensor>, extents_t<Tensor>, memory_t<Tensor>>(
            data_of(*written_), extents, extents.strides());
    }
    TENFOLD_INLINE constexpr void commit() { is_done_ = true; }

  private:
    Tensor& destination_;
    Tensor* written_;
    bool is_done_ = false;
    union {
        Tensor fresh_;
    };

    [[gnu::noinline]] static constexpr Tensor* make(Tensor* at, extents_t<Tensor> extents) {
        return std::construct_at(at, uninitialized_t{}, extents);
    }
    [[gnu::noinline]] static constexpr void finish(Tensor* fresh, Tensor* into) noexcept {
        if (into != nullptr) *into = std::move(*fresh);
        std::destroy_at(fresh);
    }
};

/// The elements under a mask or index tensors: see algorithm/selection.hpp.
template <class X>
concept selection = std::remove_cvref_t<X>::is_selection;

template <class X>
concept destination = stored<X> || selection<X> || requires(X& x) { x.viewed(); };

} // namespace TENFOLD_ABI
} // namespace detail

inline namespace TENFOLD_ABI {

/// `destination = x` under a policy. It also assigns one named view to another.
/// @throws shape_error if x does not broadcast to a view or a selection, or does not fit a tensor's
/// static extents.
/// @throws index_error if an index tensor that selects the destination is out of range.
template <execution_policy Policy, detail::destination Destination, detail::operand_like X>
TENFOLD_INLINE constexpr void assign(const Policy& policy, Destination&& destination, const X& x) {
    using plain = std::remove_cvref_t<Destination>;
    const auto& source = detail::source_of<typename plain::value_type>(x);
    if constexpr (!detail::stored<plain>) {
        tenfold::assign(policy, destination.viewed(), destination.unreshaped(source));
    } else if constexpr (detail::takes_shape<plain, decltype(source)>) {
        auto extents = detail::extents_taken<typename plain::extents_type>(source);
        if constexpr (!detail::may_be_equal<detail::extents_t<decltype(source)>,
                                            typename plain::extents_type>()) {
            return; // extents_taken has said why
        } else if constexpr (plain::extents_type::is_static) {
            detail::store(policy, detail::target_of(destination), source);
        } else {
            detail::resizer<plain> storage(destination, extents);
            detail::store(policy, storage.target(extents), source);
            storage.commit();
        }
    } else {
        detail::store(policy, detail::target_of(destination), source);
    }
}

template <execution_policy Policy, detail::destination Destination, detail::operand_like X>
    requires detail::selection<Destination>
void assign(const Policy& policy, Destination&& destination, const X& x) {
    destination.write(policy, x);
}

template <detail::destination Destination, detail::operand_like X>
TENFOLD_INLINE constexpr void assign(Destination&& destination, const X& x) {
    tenfold::assign(detail::default_policy<detail::memory_t<Destination>>, destination, x);
}

template <execution_policy Policy, detail::destination Destination, detail::operand_like X>
    requires detail::temporary_tensor<Destination>
[[deprecated(TENFOLD_LOST_ASSIGNMENT)]] constexpr void
assign(const Policy& policy, Destination&& destination, const X& x) {
    tenfold::assign(policy, destination, x);
}
template <detail::destination Destination, detail::operand_like X>
    requires detail::temporary_tensor<Destination>
[[deprecated(TENFOLD_LOST_ASSIGNMENT)]] constexpr void assign(Destination&& destination,
                                                              const X& x) {
    tenfold::assign(destination, x);
}

/// A new tensor with the element type, the extents and the value of `x`.
template <execution_policy Policy, expression X>
TENFOLD_INLINE constexpr auto eval(const Policy& policy, const X& x) {
    return detail::evaluated<detail::result_under_t<Policy, X>>(policy, x);
}
template <expression X> TENFOLD_INLINE constexpr auto eval(const X& x) {
    return tenfold::eval(detail::default_policy<detail::memory_t<X>>, x);
}

/// The plan that `eval(policy, x)` runs. No element is read.
template <execution_policy Policy, expression X>
explanation explain(const Policy& policy, const X& x) {
    return detail::explain_store(
        policy,
        detail::unallocated<detail::value_t<X>, typename Policy::memory_type>(
            detail::extents_of(x)),
        detail::pass_as<detail::value_t<X>>(x));
}
template <expression X> explanation explain(const X& x) {
    return tenfold::explain(detail::default_policy<detail::memory_t<X>>, x);
}

/// The plan that `assign(policy, destination, x)` runs, with any copy that overlap forces.
/// @throws shape_error as `assign` does.
template <execution_policy Policy, detail::stored Destination, detail::operand_like X>
explanation explain(const Policy& policy, Destination&& destination, const X& x) {
    auto source = detail::source_of<detail::value_t<Destination>>(x);
    if constexpr (detail::takes_shape<Destination, decltype(source)>) {
        auto extents = detail::extents_taken<detail::extents_t<Destination>>(source);
        if (extents.shape() != detail::shape_of(destination))
            return detail::explain_store(
                policy,
                detail::unallocated<detail::value_t<Destination>, detail::memory_t<Destination>>(
                    extents),
                source);
    }
    return detail::explain_store(policy, detail::target_of(destination), source);
}
template <detail::stored Destination, detail::operand_like X>
explanation explain(Destination&& destination, const X& x) {
    return tenfold::explain(detail::default_policy<detail::memory_t<Destination>>, destination, x);
}

} // namespace TENFOLD_ABI

namespace detail::inline TENFOLD_ABI {

template <expression X> TENFOLD_INLINE constexpr value_t<X> value_of(const X& x) {
    await<memory_t<X>>();
    return tenfold::eval(x).item();
}

/// A host tensor with the value of `x`, wherever that is.
template <expression X> auto value_on_host(const X& x) {
    await<memory_t<X>>();
    return memory_traits<memory_t<X>>::on_host(evaluated_aside(default_policy<memory_t<X>>, x));
}

} // namespace detail::inline TENFOLD_ABI
} // namespace tenfold
