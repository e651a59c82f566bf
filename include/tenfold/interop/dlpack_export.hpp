// to_dlpack.
#pragma once

#include <tenfold/interop/dlpack_types.hpp>
#include <tenfold/tensor/wrap.hpp>

/// @page interop

namespace tenfold {
namespace detail::dlpack {

/// What a consumer's pointer keeps alive: a view, or a tensor that was a temporary.
template <stored Kept> struct exported {
    Kept kept;
    dims<rank_v<Kept>> shape = shape_of(kept), strides = strides_of(kept);
    DLManagedTensorVersioned managed{}; // NOLINT(bugprone-invalid-enum-*): hand_over fills it
};

template <stored X> DLManagedTensorVersioned* hand_over(X&& x) {
    using held = std::remove_cvref_t<X>;
    auto context = std::make_unique<exported<held>>(exported<held>{std::forward<X>(x)});
    auto* const data = context->kept.empty() ? nullptr : data_of(context->kept);
    context->managed = {.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
                        .manager_ctx = context.get(),
                        .deleter =
                            [](DLManagedTensorVersioned* self) {
                                delete static_cast<exported<held>*>(self->manager_ctx);
                            },
                        .flags =
                            std::is_const_v<std::remove_pointer_t<decltype(data_of(context->kept))>>
                                ? DLPACK_FLAG_BITMASK_READ_ONLY
                                : 0,
                        .dl_tensor = {.data = const_cast<value_t<held>*>(data),
                                      .device = device_of<memory_t<held>>(data),
                                      .ndim = rank_v<held>,
                                      .dtype = type_of<value_t<held>>,
                                      .shape = context->shape.begin(),
                                      .strides = context->strides.begin(),
                                      .byte_offset = 0}};
    return &context.release()->managed;
}

} // namespace detail::dlpack

inline namespace TENFOLD_ABI {

/// x for another library, which must call the result's deleter. A named tensor or a view is only
/// referred to, so it must outlive that, and is flagged read-only if its elements are const. The
/// result owns a temporary tensor, and the value of a formula or of a reshape that strides cannot
/// express.
template <expression X>
    requires detail::dlpack::element<detail::value_t<X>>
[[nodiscard]] DLManagedTensorVersioned* to_dlpack(X&& x) {
    if constexpr (requires { x.as_view(); })
        if (x.has_strides()) return detail::dlpack::hand_over(x.as_view());
    if constexpr (!detail::stored<X>) return detail::dlpack::hand_over(tenfold::eval(x));
    else if constexpr (detail::borrowed<X> && std::remove_cvref_t<X>::owns_elements)
        return detail::dlpack::hand_over(tenfold::wrap(x));
    else return detail::dlpack::hand_over(std::forward<X>(x));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
