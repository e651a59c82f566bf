// Row chains with an exp.
#include "workloads.hpp"

void add_softmaxes() {
    add("softmax", {5, 32, 128, 1000, 1024, 8192, 50257}, 1, FORMULA(softmax(a, 1)),
        peers::softmax);
    add<ten::bfloat16>("softmax_bf16", {1024}, 1, FORMULA(softmax(a, 1)));
    add("softmax_columns", {1024}, 1, FORMULA(softmax(a, 0)));
    add("masked_softmax", {512}, 2, FORMULA(softmax(where(b > 0.25f, a * 0.125f, -1e9f), 1)));
    add("logsumexp", {1024}, 1, FORMULA(logsumexp(a, 1)));
}
