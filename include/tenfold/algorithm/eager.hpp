// What the eager ops share. Their results depend on the data in size or order, so they are tensors.
// Each checks its arguments, and leaves the work to a function that is overloaded on the policy.
#pragma once

#include <tenfold/tensor/factories.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

namespace gpu {
struct overloads {};
} // namespace gpu

/// The first argument of such a function. It leads argument-dependent lookup to the overloads of
/// later headers, which a policy's own type must not.
struct by_policy : gpu::overloads {};

template <class Policy>
concept host_policy =
    execution_policy<Policy> && std::same_as<typename Policy::memory_type, host_memory>;

/// One that stays within a process.
template <class Policy>
concept local_policy =
    execution_policy<Policy> && !std::same_as<typename Policy::memory_type, sharded_memory>;

/// The policy of an op on these operands that names none.
template <expression... Xs>
inline constexpr auto policy_for = default_policy<joint_memory_t<Xs...>>;

template <execution_policy Policy, stored Tensor> struct released_by : Tensor {
    Policy policy;

    ~released_by() { policy.runtime.try_release(static_cast<Tensor&>(*this)); }
};

/// A tensor that an op needs only while it runs. A policy with a stream frees it in that stream's
/// order, where its own destructor would wait for the whole device.
template <execution_policy Policy, stored Tensor>
auto transient([[maybe_unused]] const Policy& policy, Tensor x) {
    if constexpr (requires { policy.release(std::move(x)); })
        return released_by<Policy, Tensor>{std::move(x), policy};
    else return x;
}

/// `x` itself if it has elements of type T in memory, else a new tensor with its value.
template <class T, execution_policy Policy, expression X>
decltype(auto) in_memory([[maybe_unused]] const Policy& policy, const X& x) {
    if constexpr (stored<X> && std::same_as<value_t<X>, T> &&
                  std::same_as<memory_t<X>, typename Policy::memory_type>)
        return x;
    else return transient(policy, evaluated_aside(policy, hold_as<T>(x)));
}

/// The value of a rank-0 expression. It waits for the policy's stream, and for no other.
template <execution_policy Policy, expression X>
constexpr value_t<X> value_under(const Policy& policy, const X& x) {
    if constexpr (requires { policy.item(x); }) return policy.item(x);
    else return eval(policy, x).item(); // unqualified, so that it finds MPI's
}

/// A contiguous vector on the host, in the memory of a policy.
template <execution_policy Policy, stored X> auto copied_for(const Policy&, const X& x) {
    tensor_under_t<Policy, value_t<X>, extents_t<X>> result(uninitialized_t{}, extents_of(x));
    memory_traits<typename Policy::memory_type>::copy(data_of(x), x.size(), data_of(result));
    return result;
}

/// Calls f with the positions, under each of some strides, of every element of a shape in row-major
/// order.
template <index_t Rank, class F, std::same_as<dims<Rank>>... Strides>
void for_each_position(const array<index_t, Rank>& shape, F f, const Strides&... strides) {
    if constexpr (Rank == 0) {
        f((static_cast<void>(strides), index_t{0})...);
    } else {
        if (product(shape) == 0) return;
        constexpr int last = Rank - 1;
        dims<Rank> index{};
        const auto row_start = [&](const dims<Rank>& steps) {
            index_t position = 0;
            for (int k = 0; k < last; ++k) position += index[k] * steps[k];
            return position;
        };
        for (int k = 0; k >= 0;) {
            [&](auto... starts) {
                // Copies, which what f writes cannot alias.
                [f, length = shape[last], starts...](auto... steps) {
                    for (index_t c = 0; c < length; ++c) f(starts + c * steps...);
                }(strides[last]...);
            }(row_start(strides)...);
            for (k = last - 1; k >= 0 && ++index[k] == shape[k]; --k) index[k] = 0;
        }
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
