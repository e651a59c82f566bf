// A thread with the stack that the manual promises to be enough.
#pragma once

#include "check.hpp"

#include <pthread.h>

template <std::invocable F> void on_small_stack(F work) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, is_optimised ? 128 << 10 : 256 << 10);
    pthread_attr_setguardsize(&small, 8 << 20); // or a large buffer could reach past it unnoticed
    const auto start = [](void* given) -> void* {
        (*static_cast<F*>(given))();
        return nullptr;
    };
    pthread_t thread;
    BOOST_TEST_REQUIRE(pthread_create(&thread, &small, start, &work) == 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&small);
}
