// The time of formulas on 16-bit floats over that on floats, as a Markdown table.
#include "timing.hpp"

#include <tenfold/tenfold.hpp>

#include <cstdio>

namespace ten = tenfold;
using ten::index_t;

namespace {

template <class T> struct operands {
    ten::dynamic_tensor<T, 2> x, out;
    ten::tensor<T> total;

    explicit operands(index_t rows)
        : x(ten::random::uniform<float>(ten::random::key(1), rows, 1024)), out(x) {}
};

template <class T, std::invocable<operands<T>&> Work> double over_float(index_t rows, Work work) {
    operands<T> ours(rows);
    operands<float> floats(rows);
    const auto on = [&](auto& given) {
        return [&] {
            work(given);
            timing::keep(&given);
        };
    };
    return timing::compare(on(ours), on(floats), rows > 1024 ? 7 : 400).ratio;
}

template <std::invocable<operands<float>&> Work> void report(const char* name, Work work) {
    std::printf("| %s |", name);
    for (const index_t rows : {64, 1 << 18})
        std::printf(" %.2f | %.2f |", over_float<ten::half>(rows, work),
                    over_float<ten::bfloat16>(rows, work));
    std::puts("");
}

} // namespace

int main() {
    std::puts("The time over that on `float`, for 2^16 and 2^28 elements:\n");
    std::puts("| Formula | `half` in cache | `bfloat16` in cache | `half` in DRAM | `bfloat16` in "
              "DRAM |\n|---|---|---|---|---|");
    report("sum", [](auto& a) { a.total = sum(a.x); });
    report("axpby", [](auto& a) { a.out = 0.5 * a.x + 0.5 * a.out; });
    report("softmax", [](auto& a) { a.out = softmax(a.x, -1); });
}
