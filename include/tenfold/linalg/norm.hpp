// matrix_norm.
#pragma once

#include <tenfold/linalg/singular.hpp>
#include <tenfold/ops/norm.hpp>

/// @page linalg

namespace tenfold {

namespace linalg {

struct nuclear_t {};
/// Has `matrix_norm` add up the singular values.
inline constexpr nuclear_t nuclear{};

} // namespace linalg

namespace detail::inline TENFOLD_ABI {

template <host_policy Policy, matrices X> auto matrix_norms(const Policy& policy, const X& x) {
    return tenfold::eval(policy, tenfold::norm(hold_as<field_t<X>>(x), axes<-2, -1>));
}

template <host_policy Policy, matrices X>
auto matrix_norms(const Policy& policy, const X& x, linalg::nuclear_t) {
    return tenfold::eval(policy, tenfold::sum(singular_values("matrix_norm", policy, x), axis<-1>));
}

/// The largest, or for a negative order the smallest, of some lengths of each matrix.
template <host_policy Policy, matrices X>
auto matrix_norms(const Policy& policy, const X& x, order kind) {
    using real = magnitude_t<field_t<X>>;
    const double size = std::abs(kind.value);
    if (size != 1 && size != 2 && !isinf_fn{}(size))
        fail<value_error>("matrix_norm: the order must be 1, 2, infinity, or the negative of one");
    tensor_under_t<Policy, real, dynamic_extents<rank_v<X> - 1>> lengths;
    if (size == 2) lengths = singular_values("matrix_norm", policy, x);
    else
        tenfold::assign(policy, lengths,
                        tenfold::sum(tenfold::abs(hold_as<field_t<X>>(x)), size == 1 ? -2 : -1));
    if (kind.value < 0 && lengths.extent(-1) == 0)
        fail<empty_error>("matrix_norm: the empty matrices of shape ", shape_of(x),
                          " have no norm of a negative order");
    auto result = batch_of("matrix_norm", x).template result<real>();
    if (kind.value < 0) tenfold::assign(policy, result, tenfold::min(lengths, axis<-1>));
    else tenfold::assign(policy, result, tenfold::max(lengths, axis<-1>, initial(0)));
    return result;
}

template <class... Kinds>
concept norm_kind = sizeof...(Kinds) <= 1 && (simd::one_of<Kinds, order, linalg::nuclear_t> && ...);

} // namespace detail::inline TENFOLD_ABI

namespace linalg::inline TENFOLD_ABI {

/// Frobenius's norm. The kind may be `nuclear`, or an `order` of 1, 2, infinity or the negative of
/// one of those.
/// @call matrix_norm([policy], expression x, [kind], [keepdims])
/// @throws value_error for any other order, or as `svdvals` does for `nuclear`, 2 and -2.
/// @throws empty_error if a negative order has no sums or singular values to choose from.
template <detail::host_policy Policy, detail::matrices X, class... Kind>
    requires detail::norm_kind<Kind...>
auto matrix_norm(const Policy& policy, const X& x, Kind... kind) {
    return detail::matrix_norms(policy, x, kind...);
}

/// @unlisted
template <detail::host_policy Policy, detail::matrices X, class... Kind>
    requires detail::norm_kind<Kind...>
auto matrix_norm(const Policy& policy, const X& x, keepdims_t, Kind... kind) {
    return tenfold::eval(policy,
                         detail::matrix_norms(policy, x, kind...)(ellipsis, newaxis, newaxis));
}

/// @unlisted
template <detail::host_policy Policy, detail::matrices X, detail::norm_kind Kind>
auto matrix_norm(const Policy& policy, const X& x, Kind kind, keepdims_t keep) {
    return linalg::matrix_norm(policy, x, keep, kind);
}

TENFOLD_WITHOUT_POLICY(matrix_norm)

} // namespace linalg::inline TENFOLD_ABI
} // namespace tenfold
