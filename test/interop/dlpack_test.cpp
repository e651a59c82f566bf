#include "support/check.hpp"

#include <tenfold/dlpack.hpp>

BOOST_AUTO_TEST_SUITE(dlpack)

namespace {

/// Another library's 2 x 3 tensor, which counts the calls of its deleter.
struct producer {
    float values[7] = {0, 1, 2, 3, 4, 5, 6};
    std::int64_t shape[2] = {2, 3}, strides[2] = {-1, 2};
    int deletions = 0;
    DLManagedTensorVersioned managed{
        {1, 0},
        this,
        [](DLManagedTensorVersioned* self) {
            ++static_cast<producer*>(self->manager_ctx)->deletions;
        },
        0,
        {values, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, strides, sizeof(float)}};

    auto take() { return ten::from_dlpack<float, 2>(&managed); }
};

auto received(DLManagedTensorVersioned* tensor) {
    return std::shared_ptr<DLManagedTensorVersioned>(tensor, tensor->deleter);
}

template <std::derived_from<ten::error> Error, std::invocable<producer&> F>
verdict refused(const std::string& cause, F spoil) {
    producer p;
    spoil(p);
    verdict result = throws<Error>(cause, [&] { static_cast<void>(p.take()); });
    if (p.deletions != 1) result = false;
    return result;
}

} // namespace

BOOST_AUTO_TEST_CASE(an_import_is_a_view_with_the_offset_and_the_strides) {
    producer p;
    const auto x = p.take();
    BOOST_TEST(has(x, {2, 3}, {1, 3, 5, 0, 2, 4}));
    x(1, _) = 9;
    BOOST_TEST(p.values[2] == 9);
    p.managed.dl_tensor.strides = nullptr;
    p.managed.deleter = nullptr;
    DLManagedTensor legacy{p.managed.dl_tensor, nullptr, nullptr};
    BOOST_TEST(has(ten::from_dlpack<float, 2>(&legacy), {2, 3}, {1, 9, 3, 9, 5, 6}));
}

BOOST_AUTO_TEST_CASE(a_formula_keeps_a_temporary_import_alive) {
    producer p;
    {
        const auto row = p.take()(0, _);
        const auto joined = concat(std::vector{p.take()});
        const auto passed_on = received(ten::to_dlpack(p.take()));
        BOOST_TEST(has(row, {3}, {1, 3, 5}));
        BOOST_TEST(passed_on->dl_tensor.data == &p.values[1]);
        BOOST_TEST(p.deletions == 0);
    }
    BOOST_TEST(p.deletions == 3);
}

BOOST_AUTO_TEST_CASE(a_refused_tensor_is_deleted) {
    using ten::shape_error, ten::value_error;
    BOOST_TEST(
        refused<value_error>("DLPack 2.0", [](producer& p) { p.managed.version.major = 2; }));
    BOOST_TEST(refused<value_error>(
        "read-only", [](producer& p) { p.managed.flags = DLPACK_FLAG_BITMASK_READ_ONLY; }));
    BOOST_TEST(refused<value_error>("holds bfloat16, not float32", [](producer& p) {
        p.managed.dl_tensor.dtype = {kDLBfloat, 16, 1};
    }));
    BOOST_TEST(
        refused<value_error>("4 lanes", [](producer& p) { p.managed.dl_tensor.dtype.lanes = 4; }));
    BOOST_TEST(refused<value_error>(
        "CUDA device 1", [](producer& p) { p.managed.dl_tensor.device = {kDLCUDA, 1}; }));
    BOOST_TEST(
        refused<value_error>("aligned", [](producer& p) { ++p.managed.dl_tensor.byte_offset; }));
    BOOST_TEST(refused<value_error>("from_dlpack: the pointer is null",
                                    [](producer& p) { p.managed.dl_tensor.data = nullptr; }));
    BOOST_TEST(refused<value_error>("negative", [](producer& p) { p.shape[0] = -1; }));
    BOOST_TEST(refused<shape_error>("rank 1", [](producer& p) { p.managed.dl_tensor.ndim = 1; }));
    BOOST_TEST(refused<shape_error>("overflow", [](producer& p) { p.strides[1] = INT64_MAX; }));
}

BOOST_AUTO_TEST_CASE(an_export_refers_to_what_has_a_name_and_owns_the_rest) {
    mat<> x{{1, 2, 3}, {4, 5, 6}};
    const float* const data = x.data();
    const auto named = received(ten::to_dlpack(x));
    BOOST_TEST((named->dl_tensor.data == data && named->flags == 0 && named->version.major == 1));
    BOOST_TEST(received(ten::to_dlpack(std::as_const(x)))->flags == DLPACK_FLAG_BITMASK_READ_ONLY);
    BOOST_TEST(
        has(ten::from_dlpack<const float, 2>(ten::to_dlpack(broadcast_to(flip(x(_, 0)), 2, 2))),
            {2, 2}, {4, 1, 4, 1}));
    BOOST_TEST(has(ten::from_dlpack<bool, 1>(ten::to_dlpack(x(0) > 1)), {3}, {0, 1, 1}));
    BOOST_TEST(received(ten::to_dlpack(flatten(x(slice(2)))))->dl_tensor.data == data);
    BOOST_TEST(has(ten::from_dlpack<float, 1>(ten::to_dlpack(flatten(transpose(x)))), {6},
                   {1, 4, 2, 5, 3, 6}));
    const auto moved = received(ten::to_dlpack(std::move(x)));
    BOOST_TEST(moved->dl_tensor.data == data);
}

BOOST_AUTO_TEST_CASE(floats_of_16_bits_have_their_own_codes) {
    const auto halves = received(ten::to_dlpack(vec<ten::half>{1}));
    BOOST_TEST((halves->dl_tensor.dtype.code == kDLFloat && halves->dl_tensor.dtype.bits == 16));
    const vec<ten::bfloat16> x{1.5, -2};
    BOOST_TEST(has(ten::from_dlpack<const ten::bfloat16, 1>(ten::to_dlpack(x)), {2}, {1.5, -2}));
    CHECK_THROWS(error, "bfloat16", ten::from_dlpack<const ten::half, 1>(ten::to_dlpack(x)));
}

BOOST_AUTO_TEST_CASE(rank_0_and_empty_tensors_go_both_ways) {
    const std::complex<double> z(1, 2);
    const auto scalar = ten::from_dlpack<std::complex<double>, 0>(ten::to_dlpack(ten::full(z)));
    BOOST_TEST(scalar.item() == z);
    mat<> x{{1, 2, 3}};
    DLManagedTensorVersioned* const none = ten::to_dlpack(x(slice(0)));
    BOOST_TEST(none->dl_tensor.data == nullptr);
    BOOST_TEST(has(ten::from_dlpack<float, 2>(none), {0, 3}, {}));
}

BOOST_AUTO_TEST_SUITE_END()
