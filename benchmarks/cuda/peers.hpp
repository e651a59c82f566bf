// The workloads in plain Thrust and CUB, on the default stream.
#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>

inline void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline constexpr float eps = 1e-5f;

/// Two row-major matrices on the device, and room for as many elements of result.
struct operands {
    const float *a, *b;
    float* out;
    int rows, columns;
};

namespace peers {

void axpby(operands x);
void add_row(operands x);
void sum_all(operands x);
void sum_rows(operands x);
void sum_columns(operands x);
void var_rows(operands x);
void softmax(operands x);
void layer_norm(operands x);
void gated_norm(operands x);
void cumsum_all(operands x);
void cumsum_rows(operands x);

} // namespace peers
