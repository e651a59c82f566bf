// operator<<, in the style of NumPy's print.
#pragma once

#include <tenfold/io/format.hpp>
#include <tenfold/tensor/tensor.hpp>

#include <ostream>

/// @page files

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// The elements that are shown: all of them, but only the ends of the `elided` axes.
template <expression X> auto shown_elements(const X& x, axis_set elided) {
    constexpr int rank = rank_v<X>;
    if constexpr (2 * rank <= max_rank) {
        // Each axis becomes two, the end and the place in it, so that nothing else is computed.
        index_map<2 * rank, rank> map;
        for (int k = 0; k < rank; ++k) {
            const index_t extent = shape_of(x)[k];
            map.follow(2 * k, k, contains(elided, k) ? 2 : 1, extent - print_edge);
            map.follow(2 * k + 1, k, contains(elided, k) ? print_edge : extent);
        }
        return value_on_host(reindexed<dynamic_extents<2 * rank>, false>(x, map));
    } else {
        return value_on_host(x);
    }
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// Prints as NumPy does, and gives the stream. Floats show at most the stream's precision in digits
/// after the point. After `std::fixed` or `std::scientific`, each number is as the stream would
/// print it. Past 1000 elements, and up to rank 8, long axes are elided. Rank 0 prints as its
/// value.
/// @call operator<<(std::ostream& out, expression x)
template <expression X>
    requires(!detail::sharded<X>)
std::ostream& operator<<(std::ostream& out, const X& x) {
    using T = detail::value_t<X>;
    constexpr int rank = detail::rank_v<X>;
    if constexpr (rank == 0) {
        if constexpr (std::same_as<T, bool>) return out << (x.item() ? "True" : "False");
        else if constexpr (std::integral<T>) return out << +x.item();
        else if constexpr (detail::float16<T>)
            return out << tensor<float>(detail::shown_as(x.item(), out));
        else if (const T value = x.item(); std::floating_point<T> && detail::simd::is_nan(value))
            return out << "nan"; // never -nan
        else return out << value;
    } else {
        if (x.empty()) return out << "[]";
        auto shape = detail::shape_of(x);
        detail::axis_set elided = 0;
        for (int k = 0; k < rank && 2 * rank <= max_rank && x.size() > detail::print_threshold;
             ++k) {
            if (shape[k] <= 2 * detail::print_edge) continue;
            elided |= detail::axis_bit(k);
            shape[k] = 2 * detail::print_edge;
        }
        const auto shown = detail::shown_elements(x, elided);
        const detail::cells texts =
            detail::format_elements(std::span<const T>(shown.begin(), shown.end()), out);
        return out << detail::in_brackets(texts, shape.begin(), rank, elided);
    }
}

} // namespace TENFOLD_ABI
} // namespace tenfold
