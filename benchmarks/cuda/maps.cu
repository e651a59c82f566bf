// Elementwise formulas.
#include "workloads.hpp"

void add_maps() {
    add("axpby", {1024}, 2, FORMULA(2 * a + 3 * b), peers::axpby);
    add<ten::bfloat16>("axpby_bf16", {1024}, 2, FORMULA(2 * a + 3 * b));
    add("add_row", {3, 1023, 1024}, 1, FORMULA(a + b(-1)), peers::add_row);
    add("scale_rows", {100}, 1, FORMULA(a * b(_, 0, newaxis)));
    add("gelu", {1024}, 1, FORMULA(gelu(a)));
    add<ten::bfloat16>("swiglu_bf16", {1024}, 2, FORMULA(silu(a) * b));
    add<ten::half>("to_bytes_f16", {1024}, 1, FORMULA(ten::cast<std::uint8_t>(a * 128)));
}
