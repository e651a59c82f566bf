// Reductions.
#include "workloads.hpp"

void add_folds() {
    add("sum", {one_row}, 1, FORMULA(sum(a, 1)), peers::sum_all);
    add("sum_rows", {5, 50, 1024}, 1, FORMULA(sum(a, 1)), peers::sum_rows);
    add("sum_columns", {8, 1024}, 1, FORMULA(sum(a, 0)), peers::sum_columns);
    add<ten::bfloat16>("sum_rows_bf16", {4096}, 1, FORMULA(sum(a, 1)));
    add("distance", {128}, 2, FORMULA(sqrt(sum(square(a - b), 1))));
    add("var_rows", {1024}, 1, FORMULA(var(a, 1)), peers::var_rows);
    add("var_columns", {1024}, 1, FORMULA(var(a, 0)));
    add("argmax_rows", {1000}, 1, FORMULA(argmax(a, 1)));
}
