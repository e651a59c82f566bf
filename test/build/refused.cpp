// Code that must not compile. With REFUSED set to a case's number, that case has its wrong form;
// with 0, every case has its twin, which must compile. A comment gives words of the first error.
#include <tenfold/tenfold.hpp>

namespace ten = tenfold;

template <ten::index_t... Es> using floats = ten::tensor<float, Es...>;

void cases(floats<2, 3>& x, ten::tensor<int, 2, 3>& n, ten::view<float, 3> v,
           [[maybe_unused]] ten::tensor<float, ten::dyn>& y) {
#if REFUSED == 1 // the static shapes of the operands do not broadcast
    x = x + floats<4>{};
#elif REFUSED == 2  // an axis is out of range
    y = sum(x, ten::axis<2>);
#elif REFUSED == 3  // no result over an empty axis
    y = max(floats<0, 3>{}, ten::axis<0>);
#elif REFUSED == 4  // does not convert downward
    n = x;
#elif REFUSED == 5  // the destination is read-only
    broadcast_to(v, 2, 3) = 1;
#elif REFUSED == 6  // takes an expression of its own rank
    x = v;
#elif REFUSED == 7  // deleted
    v = x(0);
#elif REFUSED == 8  // does not take that option
    y = sum(x, 0, ten::correction(1));
#elif REFUSED == 9  // the static shapes of the tensor and the right side differ
    x = transpose(x);
#elif REFUSED == 10 // an axis is out of range
    x = softmax(x, ten::axis<-3>);
#elif REFUSED == 11 // differ on an axis that is not joined
    eval(concat(x, transpose(x), ten::axis<0>));
#elif REFUSED == 12 // rank 0 has no axis to concat along
    eval(concat(sum(x), sum(x)));
#elif REFUSED == 13 // indices must be integers
    y = take(v, v, 0);
#elif REFUSED == 14 // no meaning for complex numbers
    eval(floor(x * std::complex(0.f, 1.f)));
#elif REFUSED == 15 // does not convert downward
    n += x;
#elif REFUSED == 16 // does not convert downward
    ten::tensor<int, ten::dyn> whole = y * 2;
#elif REFUSED == 17 // par needs OpenMP
    assign(ten::par, x, n);
#elif REFUSED == 18 // one right side for each destination
    assign(ten::tie(x, n), n);
#elif REFUSED == 19 // more indices than axes
    x(x > 0, 0) = 1;
#elif REFUSED == 20 // one pair of widths, or one for each axis
    eval(pad(v, {{1, 1}, {1, 1}}));
#elif REFUSED == 21 // dot takes two vectors
    eval(dot(x, v));
#else
    x(x > 0) = 1;
    eval(pad(v, {{1, 1}}));
    eval(dot(v, v));
    assign(ten::seq, x, n);
    assign(ten::tie(x, n), n, n);
    x = x + floats<3>{};
    y = sum(x, ten::axis<1>);
    y = max(floats<0, 3>{}, ten::axis<1>);
    n = ten::cast<int>(x);
    expand_dims(v, 0) = 1;
    x(ten::ellipsis) = v;
    assign(v, x(0));
    y = var(x, 0, ten::correction(1));
    x = transpose(transpose(x));
    x = softmax(x, ten::axis<-2>);
    eval(concat(x, x, ten::axis<0>));
    eval(stack(sum(x), sum(x)));
    y = take(v, n(0), 0);
    eval(floor(real(x * std::complex(0.f, 1.f))));
    x += n;
    const ten::tensor<double, ten::dyn> wider = y * 2;
#endif
}
