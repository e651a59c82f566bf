// An exception as a value, to pass on from another thread or process.
#pragma once

#include <concepts>
#include <exception>

namespace tenfold::detail {

/// Calls f, and returns what it throws.
template <std::invocable F> std::exception_ptr failure_of(F f) noexcept {
#ifdef __cpp_exceptions
    try {
        f();
    } catch (...) {
        return std::current_exception();
    }
#else
    f();
#endif
    return nullptr;
}

} // namespace tenfold::detail
