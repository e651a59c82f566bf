// What an expression is lowered to: stages, each a formula over numbered operands. Shapes, strides
// and ranks are gone from these types, so one kernel serves every layout.
#pragma once

#include <tenfold/expr/map.hpp>
#include <tenfold/expr/reduce.hpp>
#include <tenfold/expr/same.hpp>
#include <tenfold/expr/scan.hpp>
#include <tenfold/expr/transform.hpp>
#include <tenfold/plan/graph.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// `same_as` for two stages, or two formulas, whose type has been erased.
template <class Code> bool same_code(const void* a, const void* b) {
    return static_cast<const Code*>(a)->same_as(*static_cast<const Code*>(b));
}

/// How much a formula, with the stages under it, needs of a graph.
struct demand {
    int stages = 0;
    int operands = 0;

    friend constexpr demand operator+(demand a, demand b) {
        return {a.stages + b.stages, a.operands + b.operands};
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
    template <int First, class Lanes> TENFOLD_HD TENFOLD_FUSED auto run(const Lanes& lanes) const {
        return lanes.template load<T, First>();
    }
    bool same_as(const read&) const { return true; }
};

/// The next operand, which is a statistic. That is usually constant along a row, which a back end
/// may specialise for.
template <class T> struct read_statistic : read<T> {
    static constexpr contents holds{.reduces = true};

    TENFOLD_CALLS_EITHER_SIDE
    template <int First, class Lanes> TENFOLD_HD TENFOLD_FUSED auto run(const Lanes& lanes) const {
        return lanes.template load<T, First, true>();
    }
};

/// Either of those, with the stage that gives it, for a kernel that runs the stages under it too.
template <class Stage, class Read = read_statistic<typename Stage::type>> struct stage_read : Read {
    static constexpr demand total = demand{0, 1} + Stage::total;

    Stage stage;
};

/// Marks a slow argument that may prove to be broadcast. If so, it has a stage of its own, whose
/// result takes the place of its first operand.
struct hoistable_fn : on_complex_packs<> {
    bool is_hoisted;

    template <class P> TENFOLD_FUSED P operator()(const P& x) const { return x; }
    friend bool operator==(hoistable_fn a, hoistable_fn b) { return a.is_hoisted == b.is_hoisted; }
};

/// Makes one formula of those of a tie, so that they share what they repeat.
struct tuple_fn : on_complex_packs<> {
    static constexpr const char* name = "tie";
    template <class... Ts>
    TENFOLD_HD TENFOLD_FUSED tuple<Ts...> operator()(const Ts&... values) const {
        return {{values}...};
    }
};

template <class T> struct literal {
    using type = T;
    static constexpr int operands = 0;
    static constexpr demand total{};
    static constexpr contents holds{};
    static constexpr simd::type_range types = simd::range_of<T>;

    T value;

    TENFOLD_CALLS_EITHER_SIDE
    template <int First, class Lanes> TENFOLD_HD TENFOLD_FUSED auto run(const Lanes& lanes) const {
        return lanes.splat(value);
    }
    bool same_as(const literal& other) const { return interchangeable(value, other.value); }
};

template <class T, class F, class Indices, class... Args> struct indexed_call;

template <class T, class F, int... Is, class... Args>
struct indexed_call<T, F, std::integer_sequence<int, Is...>, Args...> {
    using type = T;
    static constexpr int operands = (Args::operands + ...);
    static constexpr demand total = (Args::total + ...);
    static constexpr contents holds = (contents::of_call<F>() | ... | Args::holds);
    /// The first operand of a constant pad is seldom loaded, so its width is to cost no lanes.
    static constexpr simd::type_range types =
        (simd::range_of<T> | ... |
         (fills_outside<F> && Is == 0 ? simd::type_range{.widest = 4} : Args::types));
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
    template <int First, class Lanes> TENFOLD_HD TENFOLD_FUSED auto run(const Lanes& lanes) const {
        if constexpr (std::same_as<F, hoistable_fn>)
            if (function.is_hoisted) [[unlikely]]
                return lanes.template load<T, First>();
        if constexpr (fills_outside<F>) {
            if (function.is_empty) return filled<First>(lanes, lanes.splat(function.value));
            return filled<First>(lanes, slot<1>(args).template run<First + 1>(lanes));
        } else {
            return lanes.call(function,
                              slot<Is>(args).template run<First + operands_before<Is>>(lanes)...);
        }
    }
    bool same_as(const indexed_call& other) const {
        return interchangeable(function, other.function) &&
               (slot<Is>(args).same_as(slot<Is>(other.args)) && ...);
    }

  private:
    /// A constant pad. A back end may see at once that all its lanes are inside.
    TENFOLD_CALLS_EITHER_SIDE
    template <int First, class Lanes, class P>
    TENFOLD_HD TENFOLD_FUSED auto filled(const Lanes& lanes, const P& inside) const {
        if constexpr (requires { lanes.template fill<First>(function, inside); })
            return lanes.template fill<First>(function, inside);
        else return lanes.call(function, slot<0>(args).template run<First>(lanes), inside);
    }
};

template <class T, class F, class... Args>
using call = indexed_call<T, F, std::make_integer_sequence<int, sizeof...(Args)>, Args...>;

/// A formula whose operands a gather has moved. The indices are its first operand: only the back
/// end reads them, to find the others.
template <class Indices, class Formula> struct looked_up {
    using type = typename Formula::type;
    static constexpr int operands = 1 + Formula::operands;
    static constexpr demand total = Indices::total + Formula::total;
    static constexpr contents holds =
        contents{.reads_elements = true, .reduces = Indices::holds.reduces} | Formula::holds;
    static constexpr simd::type_range types = Formula::types;

    Indices indices;
    Formula formula;

    /// A back end follows the indices either before the kernel, or in it.
    TENFOLD_CALLS_EITHER_SIDE
    template <int First, class Lanes> TENFOLD_HD TENFOLD_FUSED auto run(const Lanes& lanes) const {
        if constexpr (requires { lanes.template looking_up<First>(); })
            return formula.template run<First + 1>(lanes.template looking_up<First>());
        else return formula.template run<First + 1>(lanes);
    }
    bool same_as(const looked_up& other) const { return formula.same_as(other.formula); }
};

/// Beside its inputs, a stage has two operands: its output, and the position of a reduced element.
inline constexpr demand stage_demand{1, 2};

template <stage_kind Kind, class T> struct stage_base {
    using type = T;
    static constexpr stage_kind kind = Kind;
    static constexpr bool reduces = Kind == stage_kind::reduce;
    static constexpr bool indexed = false;
    static constexpr int outputs = 1;
};

/// Stores a formula's values. One that is Rare has a small kernel rather than the fastest.
template <class Formula, bool Rare = false>
struct map_stage : stage_base<stage_kind::map, typename Formula::type> {
    static constexpr bool is_rare = Rare;
    static constexpr demand total = stage_demand + Formula::total;
    static constexpr simd::type_range types = Formula::types;

    Formula formula;

    bool same_as(const map_stage& other) const { return formula.same_as(other.formula); }
};

/// What a reducer or a scanner says about the lane count. A wide result costs no registers in the
/// loop, so only its narrowness counts.
template <class Accumulator>
inline constexpr simd::type_range accumulated_types{
    simd::range_of<typename Accumulator::result_type>.narrowest, 1,
    Accumulator::takes_packs && !std::same_as<typename Accumulator::input_type, bool>};

/// Reduces a formula's values.
template <class Reducer, class Formula>
struct reduce_stage : stage_base<stage_kind::reduce, typename Reducer::result_type> {
    using reducer_type = Reducer;
    static constexpr bool indexed = Reducer::indexed;
    static constexpr demand total = stage_demand + Formula::total;
    static constexpr simd::type_range types = Formula::types | accumulated_types<Reducer> |
                                              simd::range_of<typename Reducer::working_type>;

    Reducer reducer;
    Formula formula;

    bool same_as(const reduce_stage& other) const {
        return formula.same_as(other.formula) && same_parameters(reducer, other.reducer);
    }
};

template <class Stage>
concept product_stage = Stage::reduces && Stage::reducer_type::multiplies;

/// A back end's library for such a stage: whether it `takes` it, and then `run`. One
/// that it does not take is an ordinary reduction.
template <class Backend, product_stage Stage> struct product_library {
    static_assert(is_true<!product_stage<Stage>>,
                  "tenfold: einsum and tensordot need <tenfold/eigen.hpp> on the host, and "
                  "<tenfold/cublas.hpp> on the device");
    static constexpr bool takes = false;
};

template <class Stage, class Backend>
concept runs_as_product = product_stage<Stage> && product_library<Backend, Stage>::takes;

/// Scans a formula's values. Both parts of a scan lower to this one type, so they can be shared.
template <class Scanner, class Formula>
struct scan_stage : stage_base<stage_kind::scan, typename Scanner::result_type> {
    using scanner_type = Scanner;
    static constexpr bool indexed = Scanner::indexed;
    static constexpr int outputs = indexed ? 2 : 1;
    static constexpr demand total = stage_demand + demand{0, outputs - 1} + Formula::total;
    static constexpr simd::type_range types =
        Formula::types | accumulated_types<Scanner> |
        simd::type_range{.widest = sizeof(double)}; // its states are doubles or indices

    Scanner scanner;
    Formula formula;

    bool same_as(const scan_stage& other) const {
        return formula.same_as(other.formula) && same_parameters(scanner, other.scanner);
    }
};

/// Lays the results of elementwise stages end to end.
template <class T, class... Pieces> struct join_stage : stage_base<stage_kind::join, T> {
    static constexpr demand total = (stage_demand + ... + (demand{0, 1} + Pieces::total));

    static constexpr int piece_count = sizeof...(Pieces);

    tuple<Pieces...> pieces;

    bool same_as(const join_stage&) const { return true; } // the pieces are compared as stages
};

/// Hands its operands to a routine, which is all its code.
template <class Routine, class T> struct transform_stage : stage_base<stage_kind::transform, T> {
    using routine_type = Routine;
    static constexpr demand total = stage_demand;
};

template <node N> using transform_stage_t = transform_stage<typename N::routine_type, value_t<N>>;

} // namespace tenfold::detail::inline TENFOLD_ABI
