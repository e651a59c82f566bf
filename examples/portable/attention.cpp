// An ordinary file, which CMake builds for each level of x86-64.
#include "attention.hpp"

#include <tenfold/eigen.hpp>

matrix attention(const matrix& queries, const matrix& keys, const matrix& values) {
    const float scale = 1 / std::sqrt(static_cast<float>(keys.extent(1)));
    return matmul(softmax(matmul(queries, transpose(keys)) * scale, 1), values);
}

std::string instruction_set() { return tenfold::simd_instruction_set(); }
