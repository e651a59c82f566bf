// An exception in a form that can be sent to other processes.
#pragma once

#include <tenfold/core/error.hpp>
#include <tenfold/core/failure_of.hpp>

namespace tenfold::detail::sharding {

/// It needs no memory, as the failure may be for lack of that.
template <std::derived_from<error>... Errors> struct failure_report_of {
    int kind = -1; ///< which of the Errors, if any
    char message[1020] = "an exception that is no std::exception";

    failure_report_of() = default;
    explicit failure_report_of([[maybe_unused]] const std::exception_ptr& failure) {
        read_as<std::exception>(failure, -1);
        int k = 0;
        (read_as<Errors>(failure, k++), ...);
    }

    /// A foreign exception is rethrown where it arose, and is an mpi_error elsewhere.
    [[noreturn]] void raise(int process, const std::exception_ptr& own) const {
        int k = 0;
        ((kind == k++ ? fail<Errors>(std::string_view(message)) : void()), ...);
        if (own) std::rethrow_exception(own);
        fail<mpi_error>("process ", process, " failed: ", std::string_view(message));
    }

  private:
    template <std::derived_from<std::exception> Error>
    void read_as([[maybe_unused]] const std::exception_ptr& failure, [[maybe_unused]] int number) {
#ifdef __cpp_exceptions
        static_cast<void>(failure_of([&] {
            try {
                std::rethrow_exception(failure);
            } catch (const Error& caught) {
                kind = number;
                message[std::string_view(caught.what()).copy(message, sizeof(message) - 1)] = '\0';
            }
        }));
#endif
    }
};

using failure_report =
    failure_report_of<shape_error, axis_error, empty_error, index_error, value_error, io_error>;

} // namespace tenfold::detail::sharding
