// An op on a named stream frees the temporary tensors of its operands in that stream's order. Their
// destructors would wait for the whole device.
#pragma once

#include <tenfold/algorithm/matmul.hpp>
#include <tenfold/cuda/policy.hpp>

/// @page cuda

namespace tenfold {
namespace detail::inline TENFOLD_ABI::gpu {

/// An argument, as `X&&`, that its caller is done with.
template <class X>
concept expiring = expression<X> && std::same_as<X, std::remove_cvref_t<X>>;

/// Frees the tensors that nothing but an expiring argument owns.
template <class X, device_runtime Runtime>
void release_temporaries([[maybe_unused]] const Runtime& runtime, [[maybe_unused]] X& x) {
    if constexpr (!expiring<X>) {
        return;
    } else if constexpr (owned_in<X, typename Runtime::memory_type>) {
        if (runtime.names_stream()) runtime.try_release(x);
    } else if constexpr (node<X>) {
        const auto for_each_owner = [&](auto f) {
            for_each_node<node_kind::operand>(x, [&](const auto& leaf) {
                if constexpr (requires { leaf.shared(); }) f(leaf.shared());
            });
        };
        for_each_owner([&](const auto& tensor) {
            long copies = 0;
            for_each_owner([&](const auto& other) {
                copies += static_cast<void*>(other.get()) == tensor.get() ? 1 : 0;
            });
            if (copies == tensor.use_count() && runtime.names_stream())
                runtime.try_release(*tensor);
        });
    }
}

} // namespace detail::inline TENFOLD_ABI::gpu

inline namespace TENFOLD_ABI {

// NOLINTBEGIN(*-missing-std-forward)

/// @unlisted
template <detail::gpu::device_runtime Runtime, detail::destination Destination,
          detail::gpu::expiring X>
    requires(!detail::temporary_tensor<Destination>)
void assign(const detail::gpu::policy<Runtime>& on, Destination&& destination, X&& x) {
    tenfold::assign(on, destination, std::as_const(x));
    detail::gpu::release_temporaries(on.runtime, x);
}

/// @unlisted
template <detail::gpu::device_runtime Runtime, detail::gpu::expiring X>
auto eval(const detail::gpu::policy<Runtime>& on, X&& x) {
    auto result = tenfold::eval(on, std::as_const(x));
    detail::gpu::release_temporaries(on.runtime, x);
    return result;
}

/// @unlisted
template <detail::gpu::device_runtime Runtime, expression A, expression B>
    requires detail::gpu::expiring<A> || detail::gpu::expiring<B>
auto matmul(const detail::gpu::policy<Runtime>& on, A&& a, B&& b) {
    auto result = tenfold::matmul(on, std::as_const(a), std::as_const(b));
    detail::gpu::release_temporaries<A>(on.runtime, a);
    detail::gpu::release_temporaries<B>(on.runtime, b);
    return result;
}

// NOLINTEND(*-missing-std-forward)

} // namespace TENFOLD_ABI
} // namespace tenfold
