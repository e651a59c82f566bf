// Reductions that one formula reads, as in `sum(a * b, 1) / sum(a * a, 1)`, run in one loop if they
// turn out to loop alike. Each keeps the bits that it has alone.
#pragma once

#include <tenfold/cpu/kernels/reduce.hpp>
#include <tenfold/cpu/runtime/hints.hpp>
#include <tenfold/plan/lower.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Has the first of the reductions that stage `id` reads run them all, if they loop alike.
template <class = void>
void join_siblings(const graph& g, blocking* blockings, const binding* bindings, int id) {
    const planned_stage& reader = g[id];
    const sibling_kernel& joint = *kernels_of(reader).siblings;
    const std::span operands(joint.operands.begin(), joint.operands.begin() + joint.count);
    int first = id, last = 0;
    for (const int k : operands) {
        if (reader.first[k].from != source::stage || !g[reader.first[k].stage].reduces()) return;
        first = least(first, reader.first[k].stage);
        last = most(last, reader.first[k].stage);
    }
    const planned_stage& model = g[first];
    for (const int k : operands) {
        const planned_stage& s = g[reader.first[k].stage];
        const blocking& b = blockings[reader.first[k].stage];
        for (const operand& o : s.inputs())
            if (o.stage > first) return; // it is not there yet
        if (s.group != model.group || s.loops != model.loops ||
            s.reduced_loops != model.reduced_loops || s.split_loop != model.split_loop ||
            (s.split_loop != none && s.last_extent != model.last_extent) || !b.is_one_block ||
            b.is_across || b.has_packed_output || b.runs_with != none ||
            b.column_loop != blockings[first].column_loop ||
            (s.tile_loops == 0 && b.part_loop != none) ||
            !std::equal(s.extent.begin(), s.extent.begin() + s.loops, model.extent.begin()))
            return;
    }
    if (first == last) return;
    for (const int k : operands) {
        const int member = reader.first[k].stage;
        blockings[member].runs_with = first;
        choose_prefetch(g, g[member], bindings + g[member].first_number, blockings[member], true);
    }
    blockings[first].siblings_of = id;
}

/// A reduction that reads no statistic, and the operand by which a formula reads it.
template <class Stage, int Operand> struct sibling;

template <class Formula, int First> struct siblings_in {
    using type = type_list<>;
};
template <class Reducer, class Formula, class T, int First>
    requires(!Formula::holds.reduces && !is_busy_reducer<Reducer>)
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

template <class List> struct joint_kernel {
    using type = void;
};
template <class First, int Operand, class... Stages, int... Operands>
    requires(sizeof...(Stages) > 0 && sizeof...(Stages) < most_siblings &&
             (sums_alike<First, Stages> && ...))
struct joint_kernel<type_list<sibling<First, Operand>, sibling<Stages, Operands>...>> {
    using type = joint_kernel;
    static constexpr sibling_kernel value{reduce_siblings_kernel<First, Stages...>,
                                          1 + sizeof...(Stages),
                                          {Operand, Operands...},
                                          join_siblings<>};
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
