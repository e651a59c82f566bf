// What collectives.cpp has seen of this process's reductions and scans.
#pragma once

#include <cstdint>

struct traffic_counts {
    std::int64_t bytes_sent = 0;
    bool used_the_users_communicator = false;
};
inline traffic_counts traffic;
