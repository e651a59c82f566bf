// What an expression is lowered to: stages, each a formula over numbered operands. Shapes, strides
// and ranks are gone from these types, so one kernel serves every layout.
#pragma once

#include <tenfold/expr/map.hpp>
#include <tenfold/expr/reduce.hpp>

#include <cstring>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Whether two parameters of a formula are certain to act alike.
template <class T> bool interchangeable([[maybe_unused]] const T& a, [[maybe_unused]] const T& b) {
    if constexpr (std::is_empty_v<T>) return true;
    else if constexpr (std::derived_from<T, elementwise_op>) return a == b;
    // Bits, since 0.0 == -0.0, and a user's == may ignore part of a number.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal padding only prevents sharing
    else if constexpr (std::is_trivially_copyable_v<T>) return std::memcmp(&a, &b, sizeof(T)) == 0;
    else return false;
}

/// How much a formula, with the stages under it, needs of a graph.
struct demand {
    int stages = 0;
    int operands = 0;

    friend constexpr demand operator+(demand a, demand b) {
        return {a.stages + b.stages, a.operands + b.operands};
    }
};

/// What a subtree holds, down to its reductions but not inside them.
struct contents {
    bool reads_elements = false;
    bool reduces = false;
    bool computes = false;
    bool costly = false;

    friend constexpr contents operator|(contents a, contents b) {
        return {a.reads_elements || b.reads_elements, a.reduces || b.reduces,
                a.computes || b.computes, a.costly || b.costly};
    }
};

// A formula's `run<First>(lanes)` computes its value. `lanes` is the back end: it loads operands,
// numbered from First, and decides how many values a call covers.

/// The next operand.
template <class T> struct read {
    using type = T;
    static constexpr int operands = 1;
    static constexpr demand total{0, 1};
    static constexpr contents holds{.reads_elements = true};
    static constexpr simd::type_range types = simd::range_of<T>;

    TENFOLD_CALLS_EITHER_SIDE
    template <int First, class Lanes> TENFOLD_HD TENFOLD_INLINE auto run(const Lanes& lanes) const {
        return lanes.template load<T, First>();
    }
    bool same_as(const read&) const { return true; }
};

/// The next operand, which is the result of a stage.
template <class Stage> struct stage_read : read<typename Stage::type> {
    static constexpr demand total = demand{0, 1} + Stage::total;
    static constexpr contents holds{
        .reads_elements = !Stage::reduces && decltype(Stage::formula)::holds.reads_elements,
        .reduces = Stage::reduces};

    Stage stage;

    /// A statistic is usually constant along a row, which a back end may specialise for.
    TENFOLD_CALLS_EITHER_SIDE
    template <int First, class Lanes> TENFOLD_HD TENFOLD_INLINE auto run(const Lanes& lanes) const {
        constexpr bool is_statistic = !holds.reads_elements;
        return lanes.template load<typename Stage::type, First, is_statistic>();
    }
};

template <class T> struct constant {
    using type = T;
    static constexpr int operands = 0;
    static constexpr demand total{};
    static constexpr contents holds{};
    static constexpr simd::type_range types = simd::range_of<T>;

    T value;

    TENFOLD_CALLS_EITHER_SIDE
    template <int First, class Lanes> TENFOLD_HD TENFOLD_INLINE auto run(const Lanes& lanes) const {
        return lanes.splat(value);
    }
    bool same_as(const constant& other) const { return interchangeable(value, other.value); }
};

template <class T, class F, class Indices, class... Args> struct indexed_call;

template <class T, class F, int... Is, class... Args>
struct indexed_call<T, F, std::integer_sequence<int, Is...>, Args...> {
    using type = T;
    static constexpr int operands = (Args::operands + ...);
    static constexpr demand total = (Args::total + ...);
    static constexpr contents holds =
        (contents{.computes = true, .costly = F::costly} | ... | Args::holds);
    static constexpr simd::type_range types = (simd::range_of<T> | ... | Args::types);
    /// The operands that come before those of argument K.
    template <int K> static constexpr int operands_before = ((Is < K ? Args::operands : 0) + ...);
    /// The stages under the arguments before K, and the operands of those stages.
    template <int K> static constexpr int stages_before = ((Is < K ? Args::total.stages : 0) + ...);
    template <int K>
    static constexpr int nested_operands_before =
        ((Is < K ? Args::total.operands - Args::operands : 0) + ...);

    F function;
    tuple<Args...> args;

    TENFOLD_CALLS_EITHER_SIDE
    template <int First, class Lanes> TENFOLD_HD TENFOLD_INLINE auto run(const Lanes& lanes) const {
        return lanes.call(function,
                          slot<Is>(args).template run<First + operands_before<Is>>(lanes)...);
    }
    bool same_as(const indexed_call& other) const {
        return interchangeable(function, other.function) &&
               (slot<Is>(args).same_as(slot<Is>(other.args)) && ...);
    }
};

template <class T, class F, class... Args>
using call = indexed_call<T, F, std::make_integer_sequence<int, sizeof...(Args)>, Args...>;

/// Beside its inputs, a stage has two operands: its output, and the position of a reduced element.
inline constexpr demand stage_demand{1, 2};

/// Stores a formula's values.
template <class Formula> struct map_stage {
    using type = typename Formula::type;
    static constexpr bool reduces = false;
    static constexpr demand total = stage_demand + Formula::total;
    static constexpr simd::type_range types = Formula::types;

    Formula formula;

    bool same_as(const map_stage& other) const { return formula.same_as(other.formula); }
};

/// Reduces a formula's values.
template <class Reducer, class Formula> struct reduce_stage {
    using type = typename Reducer::result_type;
    using reducer_type = Reducer;
    static constexpr bool reduces = true;
    static constexpr demand total = stage_demand + Formula::total;
    // A wide result costs no registers in the loop, so only its narrowness counts.
    static constexpr simd::type_range types =
        Formula::types | simd::range_of<typename Reducer::working_type> |
        simd::type_range{simd::range_of<type>.narrowest, 1,
                         Reducer::takes_packs && !std::same_as<typename Reducer::input_type, bool>};

    Reducer reducer;
    Formula formula;

    bool same_as(const reduce_stage& other) const {
        if constexpr (std::is_empty_v<Reducer>) return formula.same_as(other.formula);
        else
            return formula.same_as(other.formula) &&
                   reducer.parameters().unpack([&](const auto&... ours) {
                       return other.reducer.parameters().unpack([&](const auto&... theirs) {
                           return (interchangeable(ours, theirs) && ...);
                       });
                   });
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
