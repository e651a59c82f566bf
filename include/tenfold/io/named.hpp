// A tensor and its name, for the files that hold several.
#pragma once

#include <tenfold/io/array_data.hpp>

#include <set>

/// @page files

namespace tenfold {

/// What `named` gives. Tensors of any types and ranks can be listed as these.
struct named_tensor {
    std::string name;
    char kind; ///< NumPy's letter, which for bfloat16 is V
    std::size_t item_size;
    std::vector<index_t> shape;
    std::span<const std::byte> bytes; ///< of the elements, in row-major order
    std::shared_ptr<const void> owner;
};

namespace detail {

inline void check_names(const char* op, std::span<const named_tensor> tensors) {
    std::set<std::string_view> seen;
    for (const named_tensor& each : tensors) {
        if (each.name.find('\0') != std::string::npos)
            fail<value_error>(op, ": a name has a null character");
        if (!seen.insert(each.name).second)
            fail<value_error>(op, ": the name '", each.name, "' is given twice");
    }
}

} // namespace detail

inline namespace TENFOLD_ABI {

/// x under a name, for `save_npz` and `save_safetensors`. It refers to a tensor on the host that
/// has a name in the program, owns a temporary one, and evaluates anything else at once.
template <expression X>
    requires detail::storable<detail::value_t<X>>
named_tensor named(std::string name, X&& x) {
    using T = detail::value_t<X>;
    if constexpr (!detail::owned_in<X, detail::host_memory>) {
        return tenfold::named(std::move(name), detail::value_on_host(x));
    } else if constexpr (std::is_lvalue_reference_v<X>) {
        const auto shape = detail::shape_of(x);
        return {std::move(name),
                detail::kind_code<T>,
                sizeof(T),
                {shape.begin(), shape.end()},
                std::as_bytes(std::span<const T>(x.data(), static_cast<std::size_t>(x.size()))),
                nullptr};
    } else {
        const auto kept = std::make_shared<const X>(std::forward<X>(x));
        named_tensor result = tenfold::named(std::move(name), *kept);
        result.owner = kept;
        return result;
    }
}

} // namespace TENFOLD_ABI
} // namespace tenfold
