// The cases that are timed.
#pragma once

#include "entry.hpp"

namespace bench {

struct sized {
    std::string label;
    index_t rows, columns = 1, depth = 1;

    /// Odd cases start one element past a cache line, and have rows that fill no whole registers.
    bool is_odd() const { return label.starts_with("odd"); }
};

struct workload {
    std::string group, name;
    std::vector<sized> sizes;
};

/// With `with_huge`, each large case is followed by one of ten times its size.
std::vector<workload> workloads(bool with_huge);

} // namespace bench
