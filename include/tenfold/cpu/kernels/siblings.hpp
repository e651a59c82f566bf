// Finds in a formula's type the reductions that may share a loop: see runtime/siblings.hpp.
#pragma once

#include <tenfold/cpu/kernels/reduce_along.hpp>
#include <tenfold/cpu/runtime.hpp>
#include <tenfold/plan/lower.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// A reduction that reads no statistic, and the operand by which a formula reads it.
template <class Stage, int Operand> struct sibling;

template <class Formula, int First> struct siblings_in {
    using type = type_list<>;
};
template <class Reducer, class Formula, class T, int First>
    requires(!Formula::holds.reduces && !Reducer::is_busy && !Reducer::multiplies)
struct siblings_in<stage_read<reduce_stage<Reducer, Formula>, T>, First> {
    using type = type_list<sibling<reduce_stage<Reducer, Formula>, First>>;
};
template <class T, class F, int... Is, class... Args, int First>
struct siblings_in<indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>, First> {
    using call_type = indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>;
    using type = decltype((
        typename siblings_in<Args, First + call_type::template operands_before<Is>>::type{} + ...));
};

template <class A, class B>
concept sums_alike = std::same_as<simd::widths<A>, simd::widths<B>> &&
                     A::reducer_type::chain == B::reducer_type::chain;

/// Such reductions either are one stage, or read different elements.
template <class A, class B>
concept shares_nothing =
    std::same_as<A, B> &&
    std::same_as<decltype(A::formula), read<typename A::reducer_type::input_type>>;

template <class List> struct joint_kernel {
    using type = void;
};
template <class First, int Operand, class... Stages, int... Operands>
    requires(sizeof...(Stages) > 0 && sizeof...(Stages) < most_siblings &&
             (sums_alike<First, Stages> && ...) && !(shares_nothing<First, Stages> && ...))
struct joint_kernel<type_list<sibling<First, Operand>, sibling<Stages, Operands>...>> {
    using type = joint_kernel;
    static constexpr int operands[]{Operand, Operands...};
    static constexpr sibling_kernel value{reduce_siblings_kernel<First, Stages...>, operands,
                                          plan_siblings};
};

/// Lowers to a formula that names the stages that it reads.
template <class Cuts> struct naming : Cuts {
    static constexpr bool nests = true;
};

/// The siblings that the stage of node N reads, under the rules within that stage.
template <class Stage, class Cuts, class N> constexpr auto siblings_of() {
    if constexpr (Stage::kind == stage_kind::join) return type_list<>{};
    else if constexpr (!decltype(Stage::formula)::holds.reduces) return type_list<>{};
    else if constexpr (Stage::kind == stage_kind::map)
        return typename siblings_in<formula_t<naming<Cuts>, N>, 0>::type{};
    else
        return
            typename siblings_in<child_formula_t<naming<Cuts>, N, decltype(N::child)>, 0>::type{};
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
