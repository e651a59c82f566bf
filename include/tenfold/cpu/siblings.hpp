// Reductions that one formula reads, as in `sum(a * b, 1) / sum(a * a, 1)`, run in one loop if they
// turn out to loop alike. Each keeps the bits that it has alone.
#pragma once

#include <tenfold/cpu/hints.hpp>
#include <tenfold/cpu/reduce_kernels.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Has the first of the reductions that stage `id` reads run them all, if they loop alike.
inline void join_siblings(const graph& g, blocking* blockings, const port* ports, int id) {
    const stage& reader = g[id];
    const sibling_kernel& joint = *kernels_of(reader).siblings;
    const std::span operands(joint.operands.begin(), joint.operands.begin() + joint.count);
    int first = id, last = 0;
    for (const int k : operands) {
        if (reader.first[k].from != source::stage) return;
        first = least(first, reader.first[k].stage);
        last = most(last, reader.first[k].stage);
    }
    const stage& model = g[first];
    for (const int k : operands) {
        const stage& s = g[reader.first[k].stage];
        const blocking& b = blockings[reader.first[k].stage];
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
        choose_prefetch(g, g[member], ports + (g[member].first - g.operands), blockings[member],
                        true);
    }
    blockings[first].siblings_of = id;
}

/// A reduction that reads no stage, and the operand by which a formula reads it.
template <class Stage, int Operand> struct sibling;

template <class Formula, int First> struct siblings_in {
    using type = type_list<>;
};
template <class Reducer, class Formula, class T, int First>
    requires(Formula::total.stages == 0 && !is_busy_reducer<Reducer>)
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
    static constexpr const sibling_kernel* pointer = nullptr;
};
template <class First, int Operand, class... Stages, int... Operands>
    requires(sizeof...(Stages) > 0 && sizeof...(Stages) < most_siblings &&
             (sums_alike<First, Stages> && ...))
struct joint_kernel<type_list<sibling<First, Operand>, sibling<Stages, Operands>...>> {
    static constexpr sibling_kernel value{reduce_siblings_kernel<First, Stages...>,
                                          1 + sizeof...(Stages),
                                          {Operand, Operands...},
                                          join_siblings};
    static constexpr const sibling_kernel* pointer = &value;
};

/// The kernel for the reductions that a formula reads, or null.
template <class Formula>
inline constexpr const sibling_kernel* sibling_kernel_of =
    joint_kernel<typename siblings_in<Formula, 0>::type>::pointer;

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
