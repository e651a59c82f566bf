// The order of copies, reads and frees that docs/cuda.md states, as calls to a stand-in for CUDA.
#include "recorder.hpp"

#include <tenfold/cublas.hpp>
#include <tenfold/dlpack.hpp>

#include "support/check.hpp"

#include <sstream>
#include <thread>

namespace {

using device_vector = ten::device_tensor<float, dyn>;
using recorder::take_calls;

struct fixture {
    const ten::gpu_policy on = ten::gpu.on(recorder::stream);
    device_vector x{1, 2}, y = x + 1;
};

template <std::invocable F> std::string calls_of(F action) {
    take_calls();
    action();
    return take_calls();
}
#define CALLS(...) calls_of([&] { static_cast<void>(__VA_ARGS__); })

/// The calls of an op, less those that free its result.
template <std::invocable F> std::string calls_until_it_returns(F op) {
    take_calls();
    [[maybe_unused]] const auto result = op();
    return take_calls();
}

void check_waits_first(const std::string& calls) {
    BOOST_TEST(calls.starts_with("wait all, "), calls);
}
void check_only_queues(const std::string& calls) {
    BOOST_TEST((calls.find(" 0") == calls.npos && calls.find("wait") == calls.npos), calls);
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(ordering, fixture)

BOOST_AUTO_TEST_CASE(a_copy_that_names_no_stream_comes_after_all_and_is_finished) {
    BOOST_TEST(CALLS(y = x) == "wait all, copy 0, wait 0");
    BOOST_TEST(CALLS(ten::to_host(x)) == "wait all, copy 0, wait 0");
    BOOST_TEST(CALLS(device_vector(x)) == "wait all, copy 0, wait 0, wait all, free");
    BOOST_TEST(CALLS(ten::to_device(vec<>{1})) == "wait all, copy 0, wait 0, wait all, free");
}

BOOST_AUTO_TEST_CASE(a_read_that_names_no_stream_waits_before_it_evaluates) {
    std::ostringstream out;
    check_waits_first(CALLS(float(sum(x))));
    check_waits_first(CALLS((x + 1)(0)));
    check_waits_first(CALLS(ten::to_host(x + 1)));
    check_waits_first(CALLS(out << x));
    check_waits_first(CALLS(array_equal(x, y)));
    BOOST_TEST(CALLS(x(0)) == "wait all");
}

BOOST_AUTO_TEST_CASE(what_names_a_stream_touches_no_other) {
    BOOST_TEST(CALLS(assign(on, y, x + 1)) == "launch s");
    BOOST_TEST(CALLS(ten::to_host(on, x)) == "copy s, wait s");
    BOOST_TEST(CALLS(ten::to_host(on, x + 1)) == "scratch s, launch s, copy s, wait s, free s");
    BOOST_TEST(CALLS(on.item(sum(x))) == "scratch s, launch s, copy s, wait s, free s");
    BOOST_TEST(CALLS(array_equal(on, x, y)) == "scratch s, launch s, copy s, wait s, free s");
    BOOST_TEST(CALLS(on.release(ten::to_device(on, vec<>{1}))) ==
               "scratch s, copy s, wait s, free s");
    BOOST_TEST(CALLS(on.release(std::move(x))) == "free s");
    BOOST_TEST(x.empty());
    BOOST_TEST(CALLS(on.release(std::move(x)), on.release(ten::device_tensor<float, 0>())) == "");
}

BOOST_AUTO_TEST_CASE(temporaries_are_freed_on_the_stream_unless_another_formula_owns_them) {
    const std::string two_statements = "scratch s, launch s, launch s, free s";
    BOOST_TEST(CALLS(assign(on, y, eval(on, x + 1))) == two_statements);
    BOOST_TEST(CALLS(assign(on, y, softmax(eval(on, x + 1), 0))) == two_statements);
    const auto named = eval(on, x + 1) + 1;
    BOOST_TEST(CALLS(assign(on, y, named), assign(on, y, named + 1)) == "launch s, launch s");
}

BOOST_AUTO_TEST_CASE(a_free_waits_for_the_device_that_owns_the_memory) {
    cudaSetDevice(1);
    BOOST_TEST(CALLS(x = device_vector()) == "device 0, wait all, free, device 1");
    cudaSetDevice(0);
}

BOOST_AUTO_TEST_CASE(eager_ops_free_their_temporaries_in_the_order_of_their_stream) {
    check_only_queues(calls_until_it_returns([&] { return argsort(on, x + 1); }));
    check_only_queues(calls_until_it_returns([&] { return matmul(on, x + 1, flip(y)); }));
}

BOOST_AUTO_TEST_CASE(memory_goes_back_to_its_producer_after_all_streams) {
    DLManagedTensorVersioned* const managed = ten::to_dlpack(x);
    static const auto deleter = managed->deleter;
    managed->deleter = [](DLManagedTensorVersioned* self) {
        recorder::note("deleter");
        deleter(self);
    };
    BOOST_TEST(CALLS(ten::from_dlpack<float, 1>(on, managed)) == "wait all, deleter");
}

BOOST_AUTO_TEST_CASE(the_fault_record_is_pinned_again_after_a_reset) {
    recorder::reset();
    BOOST_TEST(CALLS(on.synchronize()) == "wait s");
    BOOST_TEST(CALLS(y = x + 1) == "launch 0"); // which cannot fault
    const auto remainders = ten::cast<int>(x) % ten::cast<int>(y);
    BOOST_TEST(CALLS(y = remainders, y = remainders) == "keep memory, pin, launch 0, launch 0");
}

BOOST_AUTO_TEST_CASE(a_handle_from_before_a_reset_is_neither_used_nor_destroyed) {
    const auto multiply = [&] { on.release(matmul(on, x, y)); };
    const std::string work = "scratch s, gemm s, free s, free s", product = "scratch s, " + work;
    on.release(eval(on, x)); // which sets the device up
    BOOST_TEST(CALLS(std::jthread([&] { multiply(), multiply(); })) ==
               "scratch s, new handle, " + work + ", " + product + ", end handle");
    BOOST_TEST(CALLS(std::jthread([&] {
                   multiply(), recorder::reset(), multiply(), recorder::reset();
               })) == "scratch s, new handle, " + work +
                          ", keep memory, pin, scratch s, new handle, " + work);
}

BOOST_AUTO_TEST_SUITE_END()
