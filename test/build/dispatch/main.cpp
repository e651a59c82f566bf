// Prints which level each way into hot.cpp reaches, and what its files share.
#include "hot.hpp"

#include <iostream>

namespace {
const int early = level_of_inline_function(); // perhaps before hot.cpp's variables exist
}

int main() {
    const inline_class own;
    const keyed_class keyed;
    const keyed_class& by_base = keyed;
    std::cout << "here " << inline_level() << static_cast<const inline_class&>(own).own_level()
              << ", there " << early << level_of_inline_function() << level_of_static_variable()
              << make_inline_class()->own_level() << level_of_template<long>()
              << by_base.own_level() << '\n';
    std::cout << constructions << ' ' << shared_count() << ' ' << greeting.size() << ' '
              << (address_of_function() == level_of_inline_function) << ' '
              << twice(Eigen::VectorXf::Ones(99)).sum() << '\n';

    const matrix a{{1, 2}, {3, 4}}, b{{1, 2, 3}};
    std::cout << add(a, a)(1, 1) << ' ' << add(1, 2) << '\n';
    try {
        add(a, b);
    } catch (const tenfold::shape_error&) {
        std::cout << "caught\n";
    }
}
