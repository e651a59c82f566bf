// Elementwise formulas that read through shape ops.
#include "workloads.hpp"

void add_shifts() {
    static constexpr slice before(-2), centre(1, -1), after(2, _);
    add("transpose", {4096}, 1, FORMULA(2 * transpose(a)));
    add("laplace", {4096}, 1,
        FORMULA(a(before, centre) + a(after, centre) + a(centre, before) + a(centre, after) -
                4 * a(centre, centre)));
    add("roll", {4096}, 1, FORMULA(roll(a, 1, 1) - a));
    add("pad", {4096}, 1, FORMULA(pad(a, 1)));
    add("concat", {1024}, 2, FORMULA(concat(a, 2 * b, 1)));
    add("take_rows", {1024}, 1, FORMULA(take(a, ten::arange(a.extent(0)) * 7919 % a.extent(0), 0)));
}
