// Code that compiles and does nothing, in the form of refused.cpp. It gets -Wall -Werror.
#include <tenfold/tenfold.hpp>

namespace ten = tenfold;

void cases(ten::dynamic_tensor<float, 1>& v) {
#if REFUSED == 1 // temporary
    masked_select(v, v > 0) = 9;
#elif REFUSED == 2 // temporary
    eval(v) = v;
#elif REFUSED == 3 // temporary
    masked_select(v, v > 0) += 1;
#elif REFUSED == 4 // nodiscard
    exp(v);
#elif REFUSED == 5 // nodiscard
    sort(v);
#else
    v = eval(v) += 1;
    v(ten::slice(1)) = 9;
    v(ten::slice(1)) += 1;
#endif
}
