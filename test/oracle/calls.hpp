// Between the runner's arrays and tenfold's public interface.
#pragma once

#include "runner.hpp"

#include <tenfold/tenfold.hpp>

namespace ten = tenfold;

namespace oracle {

template <class T, std::size_t Rank> auto input(const arguments& c, std::size_t k) {
    return ten::wrap(c.data<T>(k), c.shape<Rank>(k));
}

template <class X> void keep(values::outcome& out, const X& x) {
    if constexpr (requires { x.indices; }) {
        keep(out, x.values);
        keep(out, x.indices);
    } else if constexpr (!ten::expression<X>) {
        for (const auto& item : x) keep(out, item);
    } else {
        out.add(ten::eval(x));
    }
}

} // namespace oracle
