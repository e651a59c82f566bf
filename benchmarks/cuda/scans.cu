// Scans, and the eager ops that CUB runs.
#include "workloads.hpp"

void add_scans() {
    add("cumsum", {one_row}, 1, FORMULA(cumsum(a, 1)), peers::cumsum_all);
    add("cumsum_rows", {1024}, 1, FORMULA(cumsum(a, 1)), peers::cumsum_rows);
    add("cumsum_columns", {1024}, 1, FORMULA(cumsum(a, 0)));
    add("nonzero", {one_row}, 1, FORMULA(nonzero(a(0) > 0.9f)));
}
