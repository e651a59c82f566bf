#include "hot.hpp"

#include <cstdio>

int constructions = 0;
std::string greeting = "a text that is too long to be stored inline";

namespace {

struct counted {
    int made_at = inline_level();
    counted() {
        ++constructions;
        ++shared_count();
    }
};
const counted first, second;

[[gnu::destructor]] void at_the_end() { std::printf("ended at level %d\n", level); }

} // namespace

int level_of_inline_function() { return inline_level(); }
int level_of_static_variable() { return second.made_at; }
std::unique_ptr<inline_class> make_inline_class() { return std::make_unique<inline_class>(); }
template <class T> T level_of_template() { return level; }
template long level_of_template();
int (*address_of_function())() { return level_of_inline_function; }

int keyed_class::own_level() const { return level; }

matrix add(const matrix& a, const matrix& b) { return a + b; }
float add(float a, float b) { return a + b; }
Eigen::VectorXf twice(Eigen::VectorXf given) { // NOLINT(performance-unnecessary-value-param)
    Eigen::VectorXf result = 2 * given;
    given.resize(0); // frees what the caller allocated
    return result;
}
