// Views that outlive their elements, in the form of refused.cpp. Clang warns of them.
#include <tenfold/tenfold.hpp>

#include <vector>

namespace ten = tenfold;

auto cases(ten::dynamic_tensor<float, 1>& v) {
#if REFUSED == 1 // destroyed at the end of the full-expression
    const ten::dynamic_view<const float, 1> doubled = eval(v * 2);
    return doubled(0);
#elif REFUSED == 2 // stack memory
    ten::tensor local = v;
    return local(ten::slice(1));
#elif REFUSED == 3 // stack memory
    std::vector<float> local(v.begin(), v.end());
    return ten::wrap(local);
#else
    const auto total = [](ten::dynamic_view<const float, 1> x) { return sum(x).item(); };
    const std::span elements(v);
    const auto whole = ten::wrap(elements);
    whole(0) = total(eval(v * 2));
    return whole(ten::slice(1));
#endif
}
