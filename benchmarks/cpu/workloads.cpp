#include "workloads.hpp"

namespace bench {
namespace {

constexpr index_t in_cache = 1 << 15, in_dram = 1 << 24;

std::vector<sized> flat() { return {{"cache", in_cache}, {"dram", in_dram}, {"odd", 32003}}; }

std::vector<sized> only_rows_of(index_t columns) {
    // The specialised loops take rows sixteen at a time.
    return {{"cache", in_cache / columns / 16 * 16, columns},
            {"dram", in_dram / columns / 16 * 16, columns}};
}

std::vector<sized> rows_of(index_t columns) {
    std::vector<sized> sizes{{"cache", in_cache / columns, columns},
                             {"dram", in_dram / columns, columns}};
    for (const index_t odd : {10, 27, 200, 5002})
        sizes.push_back({"odd" + std::to_string(odd), in_cache / odd, odd});
    return sizes;
}

} // namespace

std::vector<workload> workloads(bool with_huge) {
    std::vector<workload> all{
        {"elementwise", "axpby", flat()},
        {"elementwise", "gelu", flat()},
        {"elementwise", "silu", flat()},
        {"elementwise", "where", flat()},
        {"elementwise", "image_norm", only_rows_of(3)},

        {"layout", "bias_add", rows_of(1024)},
        {"layout", "row_scale", rows_of(1024)},
        {"layout", "scale_n3", only_rows_of(3)},
        {"layout",
         "add_transposed",
         {{"cache", 128, 256}, {"dram", 4096, 4096}, {"odd", 163, 201}}},
        {"layout", "strided", rows_of(1024)},

        {"reduction", "sum_all", flat()},
        {"reduction", "sqdist", flat()},
        {"reduction", "sum_last", rows_of(1024)},
        {"reduction", "sum_axis0", rows_of(1024)},
        {"reduction",
         "sum_middle",
         {{"cache", 8, 32, 128}, {"dram", 256, 256, 256}, {"odd", 39, 31, 27}}},
        {"reduction", "sum_n3", only_rows_of(3)},
        {"reduction", "max_last", rows_of(1024)},
        {"reduction", "argmax_last", rows_of(1024)},
        {"reduction", "var_last", rows_of(1024)},

        {"chain", "softmax", rows_of(1024)},
        {"chain", "softmax_c16", only_rows_of(16)},
        {"chain", "layernorm", rows_of(768)},
        {"chain", "rmsnorm", rows_of(768)},
        {"chain", "logsumexp", rows_of(1024)},
        {"chain", "standardise", rows_of(1024)},
        {"chain", "cosine", rows_of(1024)},
        // Points, centres and their dimension.
        {"chain", "kmeans", {{"cache", 64, 32, 16}, {"dram", 32768, 32, 16}, {"odd", 121, 27, 10}}},
        {"chain", "adam", flat()},

        {"scan", "cumsum_last", rows_of(1024)},
        {"scan", "cumsum_axis0", rows_of(1024)},
        {"scan", "cummin", rows_of(1024)},

        {"select", "nonzero", rows_of(1024)},

        {"small", "axpby_n16", {{"small", 16}}},
        {"small", "fma_sum_3x3", {{"small", 3, 3}}},
        {"small", "softmax_4x4", {{"small", 4, 4}}},

        {"overhead", "axpby_rank0", {{"small", 1}}},
        {"overhead", "axpby_empty", {{"small", 0}}},
        {"overhead", "axpby_static_empty", {{"small", 0}}},
        {"overhead", "sum_empty", {{"small", 0}}},
        {"overhead", "softmax_empty", {{"small", 0, 1024}}},
    };
    for (workload& w : all)
        if (with_huge && w.sizes.size() > 1)
            w.sizes.push_back({"huge", 10 * w.sizes[1].rows, w.sizes[1].columns, w.sizes[1].depth});
    return all;
}

} // namespace bench
