// Computes once what a formula holds twice: both sides of `d * d`, or a call that is costly or has
// several under it. The types show the candidates, and the operands of each block show whether they
// are the same.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/ops/arithmetic.hpp>
#include <tenfold/plan/program.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Whether a call may be a square.
template <class F, class... Args> inline constexpr bool may_be_square = false;
template <class Arg> inline constexpr bool may_be_square<multiply_fn, Arg, Arg> = Arg::operands > 0;

/// Numbers the calls of a formula in pre-order. Any other formula counts as a leaf.
template <class Formula> struct call_tree {
    static constexpr int calls = 0;
    static constexpr bool has_squares = false;
    template <class Part> static constexpr int copies = 0;
    template <class Top, int Id> using repeated = type_list<>;
    template <class Part> static constexpr int first() { return none; }
};

template <class T, class F, int... Is, class... Args>
struct call_tree<indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>> {
    using self = indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>;

    static constexpr int calls = (1 + ... + call_tree<Args>::calls);
    template <int K>
    static constexpr int calls_before = (1 + ... + (Is < K ? call_tree<Args>::calls : 0));
    static constexpr bool has_squares =
        (may_be_square<F, Args...> || ... || call_tree<Args>::has_squares);

    template <class Part>
    static constexpr int copies =
        (int{std::same_as<Part, self>} + ... + call_tree<Args>::template copies<Part>);

    /// The number of the first call of type Part, or none.
    template <class Part> static constexpr int first() {
        int found = std::same_as<Part, self> ? 0 : none;
        const auto consider = [&](int before, int within) {
            if (found == none && within != none) found = before + within;
        };
        (consider(calls_before<Is>, call_tree<Args>::template first<Part>()), ...);
        return found;
    }

    template <class Top> static constexpr bool recurs() {
        if constexpr (F::costly || calls >= 3) return call_tree<Top>::template copies<self> > 1;
        else return false;
    }
    template <class Top, int Id> static constexpr bool is_original() {
        if constexpr (recurs<Top>()) return call_tree<Top>::template first<self>() == Id;
        else return false;
    }

    /// The types of the calls that recur in Top, of which this is call Id.
    template <class Top, int Id>
    using repeated =
        decltype((std::conditional_t<is_original<Top, Id>(), type_list<self>, type_list<>>{} + ... +
                  typename call_tree<Args>::template repeated<Top, Id + calls_before<Is>>{}));
};

template <class Top, class = typename call_tree<Top>::template repeated<Top, 0>> class repeats;

template <class Top, class... Recurring> class repeats<Top, type_list<Recurring...>> {
    static constexpr bool are_possible = call_tree<Top>::has_squares || sizeof...(Recurring) > 0;

  public:
    TENFOLD_FUSED repeats([[maybe_unused]] const Top& formula,
                          [[maybe_unused]] const stream* inputs) {
        if constexpr (are_possible) {
            bases<original<Recurring>...> originals{};
            find<0>(formula, inputs, originals);
        }
    }

    /// What `formula.run<0>(lanes)` gives.
    template <class Lanes> TENFOLD_FUSED auto run(const Top& formula, const Lanes& lanes) const {
        if constexpr (are_possible) {
            bases<remembered<Recurring, Lanes>...> memory{};
            return value<0, 0>(formula, lanes, memory);
        } else {
            return formula.template run<0>(lanes);
        }
    }

  private:
    template <class... Bases> struct bases : Bases... {};
    template <class Call> struct original {
        const Call* call;
        const stream* inputs;
    };
    template <class Call, class Lanes> struct remembered {
        decltype(std::declval<const Call&>().template run<0>(std::declval<const Lanes&>())) value;
    };

    // By the number of the call.
    array<bool, are_possible ? call_tree<Top>::calls : 0> has_equal_sides_{}, equals_original_{};

    template <class Call>
    static TENFOLD_FUSED bool same(const Call& a, const stream* of_a, const Call& b,
                                   const stream* of_b) {
        for (int k = 0; k < Call::operands; ++k)
            if (of_a[k] != of_b[k]) return false;
        return a.same_as(b);
    }

    template <int, class Leaf, class Originals>
    TENFOLD_FUSED void find(const Leaf&, const stream*, Originals&) {}

    template <int Id, class T, class F, int... Is, class... Args, class Originals>
    TENFOLD_FUSED void find(const indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>& c,
                            const stream* inputs, Originals& originals) {
        using call_type = std::remove_cvref_t<decltype(c)>;
        using tree = call_tree<call_type>;
        if constexpr (tree::template recurs<Top>()) {
            original<call_type>& first = originals;
            if constexpr (tree::template is_original<Top, Id>()) first = {&c, inputs};
            else equals_original_[Id] = same(*first.call, first.inputs, c, inputs);
        }
        if constexpr (may_be_square<F, Args...>)
            has_equal_sides_[Id] =
                same(slot<0>(c.args), inputs, slot<1>(c.args), inputs + call_type::operands / 2);
        (find<Id + tree::template calls_before<Is>>(
             slot<Is>(c.args), inputs + call_type::template operands_before<Is>, originals),
         ...);
    }

    template <int, int First, class Leaf, class Lanes, class Memory>
    TENFOLD_FUSED auto value(const Leaf& leaf, const Lanes& lanes, Memory&) const {
        return leaf.template run<First>(lanes);
    }

    /// An original is never skipped: what holds it cannot equal anything earlier.
    template <int Id, int First, class T, class F, int... Is, class... Args, class Lanes,
              class Memory>
    TENFOLD_FUSED auto
    value(const indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>& c,
          const Lanes& lanes, Memory& memory) const {
        using call_type = std::remove_cvref_t<decltype(c)>;
        if constexpr (call_tree<call_type>::template recurs<Top>()) {
            remembered<call_type, Lanes>& first = memory;
            if constexpr (call_tree<call_type>::template is_original<Top, Id>())
                return first.value = compute<Id, First>(c, lanes, memory);
            else return equals_original_[Id] ? first.value : compute<Id, First>(c, lanes, memory);
        } else {
            return compute<Id, First>(c, lanes, memory);
        }
    }

    // Not lambdas: behind their captures, g++ 12 would leave the kernel's pointers in memory.
    template <int Id, int First, class T, class F, int... Is, class... Args, class Lanes,
              class Memory>
    TENFOLD_FUSED auto
    compute(const indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>& c,
            const Lanes& lanes, Memory& memory) const {
        if constexpr (std::same_as<F, hoistable_fn>)
            if (c.function.is_hoisted) [[unlikely]]
                return lanes.template load<T, First>();
        if constexpr (fills_outside<F>) {
            if (c.function.is_empty) return c.template run<First>(lanes);
            return lanes.template fill<First>(c.function, argument<Id, First, 1>(c, lanes, memory));
        } else if constexpr (may_be_square<F, Args...>) {
            auto left = argument<Id, First, 0>(c, lanes, memory);
            if (has_equal_sides_[Id]) return lanes.call(c.function, left, left);
            return lanes.call(c.function, left, argument<Id, First, 1>(c, lanes, memory));
        } else {
            // The braces put the arguments in order, and so an original before its repeats.
            tuple<decltype(argument<Id, First, Is>(c, lanes, memory))...> all{
                {argument<Id, First, Is>(c, lanes, memory)}...};
            return lanes.call(c.function, slot<Is>(all)...);
        }
    }

    template <int Id, int First, int K, class Call, class Lanes, class Memory>
    TENFOLD_FUSED auto argument(const Call& c, const Lanes& lanes, Memory& memory) const {
        return value<Id + call_tree<Call>::template calls_before<K>,
                     First + Call::template operands_before<K>>(slot<K>(c.args), lanes, memory);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
