#include "check.hpp"

#include <cmath>
#include <cstdlib>

bool is_slow() {
    const char* const value = std::getenv("TENFOLD_TEST_SLOW");
    return value != nullptr && std::string_view(value) == "1";
}

verdict compare(const naive::array& got, const naive::array& expected, double tolerance) {
    verdict result = false;
    const auto text = [](const naive::array& a) {
        return ten::detail::concatenate(ten::detail::number_list{a.extents.data(), a.rank()});
    };
    if (got.extents != expected.extents || got.values.size() != expected.values.size()) {
        result.message() << "shape " << text(got) << ", expected " << text(expected) << " with "
                         << expected.values.size() << " values";
        return result;
    }
    for (std::size_t k = 0; k < got.values.size(); ++k) {
        const double a = got.values[k], b = expected.values[k];
        if (a == b || (std::isnan(a) && std::isnan(b))) continue;
        if (std::isfinite(b) && std::abs(a - b) <= tolerance * (std::abs(b) + 1)) continue;
        result.message() << "element " << k << " of shape " << text(got) << " is " << a
                         << ", expected " << b;
        return result;
    }
    return true;
}
