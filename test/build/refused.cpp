// Code that must not compile. With REFUSED set to a case's number, that case has its wrong form;
// with 0, every case has its twin, which must compile.
#include <tenfold/tenfold.hpp>

namespace ten = tenfold;

template <ten::index_t... Es> using floats = ten::tensor<float, Es...>;

void cases(floats<2, 3>& x, ten::tensor<int, 2, 3>& n, ten::view<float, 3> v) {
#if REFUSED == 1 // the static shapes of the operands do not broadcast
    x + floats<4>{};
#elif REFUSED == 2 // an axis is out of range
    sum(x, ten::axis<2>);
#elif REFUSED == 3 // no result over an empty axis
    max(floats<0, 3>{}, ten::axis<0>);
#elif REFUSED == 4 // does not convert downward
    n = x;
#elif REFUSED == 5 // the destination is read-only
    broadcast_to(v, 2, 3) = 1;
#elif REFUSED == 6 // takes an expression of its own rank
    x = v;
#elif REFUSED == 7 // deleted
    v = x(0);
#elif REFUSED == 8 // does not take that option
    sum(x, ten::correction(1));
#else
    x + floats<3>{};
    sum(x, ten::axis<1>);
    max(floats<0, 3>{}, ten::axis<1>);
    n = ten::cast<int>(x);
    expand_dims(v, 0) = 1;
    x(ten::ellipsis) = v;
    assign(v, x(0));
    var(x, ten::correction(1));
#endif
}
