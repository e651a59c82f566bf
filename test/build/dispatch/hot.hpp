// What C++ can declare of a file that is built for each level.
#pragma once

#include <tenfold/tenfold.hpp>

#include <Eigen/Core>

#include <memory>
#include <string>

using matrix = tenfold::dynamic_tensor<float, 2>;

#if defined(__AVX512BW__)
constexpr int level = 4;
#elif defined(__AVX2__)
constexpr int level = 3;
#else
constexpr int level = 1;
#endif

// These differ between the levels under one name, as Eigen's functions do.
inline int inline_level() { return level; }
struct inline_class {
    virtual ~inline_class() = default;
    virtual int own_level() const { return level; }
};

inline int& shared_count() {
    static int count = 0;
    return count;
}

extern int constructions;
extern std::string greeting;

int level_of_inline_function();
int level_of_static_variable();
std::unique_ptr<inline_class> make_inline_class();
template <class T> T level_of_template();
int (*address_of_function())();

struct keyed_class {
    virtual ~keyed_class() = default;
    virtual int own_level() const;
};

matrix add(const matrix& a, const matrix& b);
float add(float a, float b);
Eigen::VectorXf twice(Eigen::VectorXf given);
