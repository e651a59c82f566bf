// Runs each workload once on 2^20 elements, for the interpreter of PTX to count: see `counts`.
#include "workloads.hpp"

#include <cstdio>

double median_time(index_t elements, const std::function<void()>& run) {
    std::puts("BEGIN");
    run();
    std::printf("END %ld\n", elements);
    return 0;
}

double time_peer(peer, operands, index_t) { return 0; }

int main() {
    constexpr index_t elements = 1 << 20;
    for (const workload& each : all_workloads()) {
        const index_t columns = each.columns == one_row ? elements : each.columns;
        std::printf("WORKLOAD %s %ld\n", each.name.c_str(), columns);
        each.measure(elements / columns, columns);
    }
}
