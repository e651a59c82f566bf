// For the script `lookup`: a type that leads argument-dependent lookup wherever some value that
// users hold does.
#include <tenfold/linalg.hpp>

#include "emulation/runtime.hpp"

namespace user {

namespace ten = tenfold;

template <class... Ts> struct all {};
template <class... Ts> all<Ts...> kinds_of(const Ts&...);

extern ten::dynamic_tensor<float, 2> x;
extern ten::dynamic_tensor<int, 1> i;
extern ten::tensor<ten::half, 2> h;
extern ten::any_expression<float> erased;
extern decltype(x + 1) formula;
inline constexpr std::plus<> own;

using ours = decltype(kinds_of(
    x, h, h(0), ten::bfloat16(), x(0), x(0).begin(), x.shape(), erased, formula* formula,
    x + ten::ones<float>(2), h* h, sum(x), var(x, 0), norm(x), cumsum(x, 0), cummax(x, 0),
    softmax(x, 0), map(own, x, x), reduce(x, 0, own), scan(x, own, 0), ten::associative(own),
    transpose(formula), flatten(formula), flatten(x(ten::_)), pad(x, 1), take(x, i, 0),
    concat(x, x), concat(split(x, 1)), x(i), x(x > 0), nonzero_tuple(x), ten::arange(3),
    ten::tie(x), sort(x), searchsorted(i, i), ten::einsum<"ij,jk">(x, x), ten::explanation(),
    ten::seq, ten::slice(1), ten::random::key(1), ten::random::normal(ten::random::key(1), 2),
    ten::linalg::upper, ten::axis<0>, ten::initial(0), emulation::policy,
    ten::elements(emulation::policy, ten::arange(3)).begin()));

/// What these find is not tenfold's.
using foreign = all<std::string, boost::counting_iterator<int>, emulation::memory>;

#ifdef CALLS
#include CALLS
#endif

} // namespace user
