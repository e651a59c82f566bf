// What the debuggers look at and step through. It evaluates little, to be quick to compile.
#include <tenfold/tenfold.hpp>

#include <complex>
#include <cstring>
#include <numeric>
#include <vector>

namespace ten = tenfold;

// A stand-in for CUDA's memory, whose pointers would show values if they were read.
namespace tenfold::detail {
namespace shared_types {
struct device_memory {};
} // namespace shared_types
template <> struct memory_traits<device_memory> : memory_traits<host_memory> {};
} // namespace tenfold::detail

using matrix = ten::dynamic_tensor<float, 2>;

struct layer {
    matrix weights;
    int depth;
};
struct point {
    int x, y;
};

// Keeps its arguments in memory when optimised.
[[gnu::noinline]] void look(const void* object) { asm volatile("" : : "r"(object) : "memory"); }

// Its name starts with tenfold's if a debugger counts the return type.
template <class T> ten::tensor<T, 2> own_template(T value) {
    return {value, value}; // in own_template
}

void show(const matrix& reference) {
    matrix x{{1, 2, 3}, {4, 5, 6}};
    const ten::tensor<int, 2, 2> fixed{{1, 2}, {3, 4}};
    const ten::tensor<int, ten::dyn, 2> mixed{{1, 2}};
    ten::tensor<double> scalar;
    *scalar.data() = 2.5;
    const ten::tensor<int, 0> nothing;
    const auto hollow = ten::empty<float>(1'000'000'000, 0);
    const ten::tensor<bool, 2> flags{true, false};
    const ten::tensor<std::int8_t, 2> bytes{-1, 65};
    const ten::tensor<ten::half, 3> halves{0.1F, -2.F, 1e9F};
    const ten::tensor<ten::bfloat16, 2> brains{0.1F, 3e38F};
    const ten::tensor<std::complex<float>, 1> waves{std::complex<float>(1, -2)};
    const ten::tensor<point, 1> points{point{1, 2}};

    const auto turned = transpose(x);
    const auto flipped = flip(reference, 1);
    const auto repeated = broadcast_to(x(0), 2, 3);
    const auto reshaped = reshape(turned, 2, 3);
    const ten::detail::basic_view<float, ten::detail::extents<6>, ten::detail::device_memory>
        device(x.data(), {}, {1});

    auto large = ten::empty<int>(100, 100);
    std::iota(large.begin(), large.end(), 0);
    const auto row = large(0, ten::slice(0, 8));
    const auto huge = broadcast_to(x(0), 1'000'000'000'000, 3);
    const auto deep = broadcast_to(scalar, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9);

    const auto formula = exp(x - max(x, 1, ten::keepdims));
    const auto total = sum(fixed);
    const ten::dynamic_expression<float, 2> erased = x;
    const auto masked = x(x > 2);

    const layer member{x, 7};
    const std::vector<matrix> list{x, {{7}}};
    const matrix* const pointer = &x;
    matrix moved = x;
    const matrix taken = std::move(moved);

    // What a variable may hold before its constructor has run.
    alignas(matrix) unsigned char junk[2][sizeof(matrix)];
    std::memset(junk[0], 0xfe, sizeof(matrix));
    const ten::index_t plausible[]{2, 3, 64};
    std::memcpy(junk[1], plausible, sizeof(matrix));
    const auto& garbage = *reinterpret_cast<const matrix*>(junk[0]);
    const auto& wild = *reinterpret_cast<const matrix*>(junk[1]);

    [](const auto&... all) {
        (look(static_cast<const void*>(&all)), ...);
    }(x, fixed, mixed, scalar, nothing, hollow, flags, bytes, halves, brains, waves, points, turned,
      flipped, repeated, reshaped, device, large, row, huge, deep, formula, total, erased, masked,
      member, list, pointer, garbage, wild);
    look(&x); // shown
    x(0, 0) = 9;
    look(&x); // changed
}

int main() {
    matrix x{{1, 2, 3}, {4, 5, 6}};
    show(x);
    const auto twice = [](float value) {
        return 2 * value; // in twice
    };
    float sum = 0;                                        // first step
    for (int k = 0; k < x.extent(1); ++k) sum += x(1, k); // counted loop
    for (const float value : transpose(x)) sum += value;  // range loop
    sum += own_template(1.F)(0);
    x = ten::map(twice, x);             // statement
    return sum + x(0, 0) == 39 ? 0 : 1; // last step
}
