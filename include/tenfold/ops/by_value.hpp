// Comparisons in which neither side is rounded. The operators round an integer that meets a float,
// as PyTorch's do, but a search would then miss its place.
#pragma once

#include <tenfold/ops/comparison.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

template <class A, class B>
concept integer_and_float =
    (integer<A> && kind_of<B> == kind::floating) || (kind_of<A> == kind::floating && integer<B>);

/// Op on single values of any two types.
template <class Op> struct by_value_fn : elementwise_op {
    static constexpr const char* name = Op::name;
    template <class...> static constexpr bool takes_packs = false;

    template <class A, class B>
    TENFOLD_HD TENFOLD_FUSED constexpr bool operator()(const A& a, const B& b) const {
        if constexpr (is_mixed_sign<A, B>) {
            return mixed_sign_fn<Op>{}(a, b);
        } else if constexpr (integer_and_float<A, B>) {
            using real = promote_t<promote_t<A, B>, double>;
            using whole = std::conditional_t<integer<A>, A, B>;
            // Rounding keeps an order, but may make a tie. Then the float is a whole number.
            if (const auto x = simd::convert<real>(a);
                sizeof(whole) == 8 && x == simd::convert<real>(b))
                return x < simd::past_range<real, whole> ? in<whole>(a, b)
                                                         : Op{}(int{integer<B>}, int{integer<A>});
            return in<real>(a, b);
        } else {
            return in<computed_t<promote_t<A, B>>>(a, b);
        }
    }

  private:
    template <class T, class A, class B>
    TENFOLD_HD static TENFOLD_FUSED constexpr bool in(const A& a, const B& b) {
        return Op{}(simd::convert<T>(a), simd::convert<T>(b));
    }
};

template <class Op, expression A, expression B>
constexpr auto compare_by_value(Op op, A&& a, B&& b) {
    if constexpr (integer_and_float<value_t<A>, value_t<B>>)
        return make_map(by_value_fn<Op>{}, hold_as<computed_t<value_t<A>>>(std::forward<A>(a)),
                        hold_as<computed_t<value_t<B>>>(std::forward<B>(b)));
    else return compare(op, std::forward<A>(a), std::forward<B>(b));
}

} // namespace tenfold::detail::inline TENFOLD_ABI
