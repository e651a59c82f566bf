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

/// Text, an integer or a shape, with its type erased, so that each message adds little code.
class message_part {
  public:
    message_part(const char* text) : message_part(std::string_view(text)) {}
    message_part(const std::string& text) : message_part(std::string_view(text)) {}
    message_part(std::string_view text)
        : kind_(kind::text), first_(text.data()), number_(std::ssize(text)) {}
    message_part(number_list list) : kind_(kind::list), first_(list.first), number_(list.count) {}
    template <index_t N>
    message_part(const array<index_t, N>& list) : message_part(number_list{list.begin(), N}) {}
    template <std::integral I>
    message_part(I number)
        : kind_(std::is_signed_v<I> ? kind::number : kind::unsigned_number),
          number_(static_cast<index_t>(+number)) {}

    [[gnu::cold, gnu::noinline]] void append_to(std::string& text) const {
        if (kind_ == kind::text) {
            text.append(static_cast<const char*>(first_), static_cast<std::size_t>(number_));
        } else if (kind_ == kind::list) {
            text.append("(");
            for (index_t k = 0; k < number_; ++k)
                message_part(static_cast<const index_t*>(first_)[k])
                    .append_to(text.append(k > 0 ? ", " : ""));
            text.append(")");
        } else {
            array<char, 24> digits; // std::to_string is much more code
            if (kind_ == kind::number)
                std::snprintf(digits.begin(), 24, "%lld", static_cast<long long>(number_));
            else
                std::snprintf(digits.begin(), 24, "%llu", static_cast<unsigned long long>(number_));
            text.append(digits.begin());
        }
    }

  private:
    enum class kind { text, number, unsigned_number, list } kind_;
    const void* first_ = nullptr;
    index_t number_;
};

[[gnu::cold, gnu::noinline]] inline std::string joined(std::initializer_list<message_part> parts) {
    std::string text;
    for (const message_part& part : parts) part.append_to(text);
    return text;
}

template <std::convertible_to<message_part>... Parts>
std::string concatenate(const Parts&... parts) {
    return joined({message_part(parts)...});
}

// The namespace keeps the two definitions apart when both are linked into one program.
#ifdef __cpp_exceptions
inline namespace throwing {
#else
inline namespace aborting {
#endif

template <std::derived_from<error> Error>
[[noreturn, gnu::cold, gnu::noinline]] void report(std::initializer_list<message_part> parts) {
#ifdef __cpp_exceptions
    throw Error(joined(parts));
#else
    std::fprintf(stderr, "tenfold: %s\n", joined(parts).c_str());
    std::abort();
#endif
}

/// The parts go by value, so that a caller's shapes can stay in registers.
template <std::derived_from<error> Error, std::convertible_to<message_part>... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Parts... parts) { // NOLINT(performance-*)
    report<Error>({message_part(parts)...});
}

} // namespace throwing or aborting

} // namespace detail
} // namespace tenfold
