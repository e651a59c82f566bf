// What a call into Eigen needs: no threads of Eigen's own, and room on the stack.
#pragma once

#include <tenfold/core/extents.hpp>
#include <tenfold/core/failure_of.hpp>
#include <tenfold/simd/target.hpp>

#include <Eigen/Core>

#ifdef _OPENMP
#include <omp.h>
#endif
#ifdef __linux__
#include <pthread.h>
#endif

namespace tenfold::detail::inline TENFOLD_ABI {

/// While it lives, Eigen starts no threads from this one. Its own would change the bits.
struct without_eigens_threads {
#ifdef _OPENMP
    int before = omp_get_max_threads();

    without_eigens_threads() { omp_set_num_threads(1); }
    without_eigens_threads(const without_eigens_threads&) = delete;
    ~without_eigens_threads() { omp_set_num_threads(before); }
#endif
};

#ifdef __linux__ // elsewhere a thread has at least 512 KiB by default

/// Eigen puts buffers on the stack, up to a limit that only the user's build can set: two for a
/// product, and less than as much again around it.
inline constexpr index_t eigen_stack_bytes = 3 * index_t{EIGEN_STACK_ALLOCATION_LIMIT} + (64 << 10);

/// The bytes of stack that are left, or 0 on a stack that is not the thread's own, such as a
/// fiber's.
inline index_t stack_room() {
    thread_local const auto bounds = [] {
        void* lowest = nullptr;
        std::size_t size = 0;
        if (pthread_attr_t own; pthread_getattr_np(pthread_self(), &own) == 0) {
            pthread_attr_getstack(&own, &lowest, &size);
            pthread_attr_destroy(&own);
        }
        return dims<2>{address_of(lowest), static_cast<index_t>(size)};
    }();
    const index_t room = address_of(__builtin_frame_address(0)) - bounds[0];
    return room > 0 && room <= bounds[1] ? room : 0;
}

/// Calls f(closure) on a new thread that has the room, and waits for it.
[[gnu::cold]] inline void call_on_large_stack(void (*f)(const void*), const void* closure) {
    struct job {
        void (*f)(const void*);
        const void* closure;
        std::exception_ptr failure{};
    } call{f, closure};
    const auto start = [](void* given) -> void* {
        job& own = *static_cast<job*>(given);
        own.failure = failure_of([&] { own.f(own.closure); });
        return nullptr;
    };
    pthread_attr_t roomy;
    pthread_attr_init(&roomy);
    pthread_attr_setstacksize(&roomy, 4 * std::size_t{eigen_stack_bytes});
    pthread_t thread;
    const int status = pthread_create(&thread, &roomy, start, &call);
    pthread_attr_destroy(&roomy);
    if (status != 0)
        fail<error>(
            "this thread's stack is too small for Eigen, and no other thread could be started");
    pthread_join(thread, nullptr);
    if (call.failure) std::rethrow_exception(call.failure);
}

#endif

/// Calls f, which has Eigen work on matrices of so many bytes together.
template <std::invocable F> void run_eigen([[maybe_unused]] double bytes, const F& f) {
    const auto call = [](const void* closure) {
        [[maybe_unused]] const without_eigens_threads alone;
        (*static_cast<const F*>(closure))();
    };
#ifdef __linux__
    if (bytes > most_hidden_bytes && stack_room() < eigen_stack_bytes)
        return call_on_large_stack(call, &f);
#endif
    call(&f);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
