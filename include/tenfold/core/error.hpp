// The exceptions, and the one function that reports them.
#pragma once

#include <tenfold/core/aggregates.hpp>

#include <concepts>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tenfold {

/// The base of every exception that tenfold throws.
struct error : std::runtime_error {
    using std::runtime_error::runtime_error;
};
/// Shapes that do not fit together, or a shape too large to exist.
struct shape_error : error {
    using error::error;
};
/// An axis that is out of range or repeated.
struct axis_error : error {
    using error::error;
};
/// A reduction with no identity over no elements.
struct empty_error : error {
    using error::error;
};
/// An index outside its axis.
struct index_error : error {
    using error::error;
};
/// An argument or an element for which the operation has no meaning.
struct value_error : error {
    using error::error;
};
/// A file that cannot be read or written.
struct io_error : error {
    using error::error;
};
/// A failure that the CUDA runtime reports.
struct cuda_error : error {
    using error::error;
};
/// A failure that MPI reports, or a foreign exception on another process.
struct mpi_error : error {
    using error::error;
};

namespace detail {

/// Numbers that a message shows as "(2, 3)".
struct number_list {
    const index_t* first;
    index_t count;
};

[[gnu::noinline]] inline void append(std::string& text, std::string_view part) { text += part; }
template <std::integral I> [[gnu::noinline]] void append(std::string& text, I part) {
    text += std::to_string(part);
}
[[gnu::noinline]] inline void append(std::string& text, number_list part) {
    text += '(';
    for (index_t k = 0; k < part.count; ++k) {
        if (k > 0) text += ", ";
        append(text, part.first[k]);
    }
    text += ')';
}
template <index_t N> void append(std::string& text, const array<index_t, N>& part) {
    append(text, number_list{part.begin(), N});
}

/// Joins text, integers and shapes.
template <class... Parts> std::string concatenate(const Parts&... parts) {
    std::string text;
    (detail::append(text, parts), ...);
    return text;
}

// The parts go by value, so that a caller's shapes can stay in registers.
// The namespace keeps the two definitions apart when both are linked into one program.
#ifdef __cpp_exceptions
inline namespace throwing {
template <std::derived_from<error> Error, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Parts... parts) { // NOLINT(performance-*)
    throw Error(detail::concatenate(parts...));
}
} // namespace throwing
#else
inline namespace aborting {
template <std::derived_from<error> Error, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Parts... parts) { // NOLINT(performance-*)
    std::fprintf(stderr, "tenfold: %s\n", detail::concatenate(parts...).c_str());
    std::abort();
}
} // namespace aborting
#endif

} // namespace detail
} // namespace tenfold
