// What the type of a stage says about its kernels, and the order in which they run those under it.
#pragma once

#include <tenfold/cuda/kernels/held_values.hpp>
#include <tenfold/cuda/kernels/steps.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Whether Test holds for a formula, or for any part of it that its kernel can run.
template <template <class> class Test, class Formula, class = typename parts_of<Formula>::type>
inline constexpr bool any_part = false;
template <template <class> class Test, class Formula, class... Parts>
inline constexpr bool any_part<Test, Formula, type_list<Parts...>> =
    (Test<Formula>::value || ... || any_part<Test, Parts>);

template <class Formula> struct is_gather : std::false_type {};
template <class Indices, class Formula>
struct is_gather<looked_up<Indices, Formula>> : std::true_type {};

template <class Formula> struct may_fault : is_gather<Formula> {};
template <class T, class F, class Is, class... Args>
    requires requires(const F& f, const typename Args::type&... x) { f.is_undefined(x...); }
struct may_fault<indexed_call<T, F, Is, Args...>> : std::true_type {};

/// Whether 32 values of a formula take more than as many registers.
template <class Formula>
struct is_wide : std::bool_constant<(sizeof(typename Formula::type) > 4)> {};
template <class Stage, class Read>
struct is_wide<stage_read<Stage, Read>>
    : std::bool_constant<!Stage::reduces && is_wide<Read>::value> {};
template <class F, class Is, class... Args, class... Ts>
struct is_wide<indexed_call<tuple<Ts...>, F, Is, Args...>> : std::true_type {};

template <class Stage>
inline constexpr bool gathers = any_part<is_gather, decltype(Stage::formula)>;
template <class Stage> inline constexpr bool is_fusing = decltype(Stage::formula)::holds.reduces;

/// Whether a stage has a kernel of some geometry. Each costs time to compile, so a gather has only
/// two, and a lone elementwise stage has none for short rows.
template <class Stage> constexpr bool has_kernel(geometry shape) {
    using formula = decltype(Stage::formula);
    constexpr bool may_hold = is_fusing<Stage> && formula::holds.reads_elements &&
                              !gathers<Stage> && Stage::kind != stage_kind::scan &&
                              Stage::total.stages > 1 &&
                              Stage::total.operands <= most_held_operands;
    switch (shape) {
    case geometry::strided:
        return !gathers<Stage>;
    case geometry::short_row:
        return (is_fusing<Stage> || Stage::kind != stage_kind::map) && !gathers<Stage> &&
               all_add_singly<std::conditional_t<Stage::reduces, stage_read<Stage>, formula>>;
    case geometry::held:
        return may_hold && !any_part<is_wide, formula> && held_values<formula>::count <= 3;
    case geometry::held_short:
        return may_hold;
    default:
        return true;
    }
}

template <geometry Shape, class Stage, int Indirections>
using arguments_for = arguments<loops_of(Shape), Stage::total.stages, Stage::total.operands,
                                Indirections, most_costly_calls<decltype(Stage::formula)>>;

/// The stages are numbered as in the graph: a stage comes after those under it, and its operands
/// before theirs.
template <int Id, int FirstOperand> struct numbered {};

/// Calls f(number, code) for each reduction that may be fused into a stage, and last for the stage.
TENFOLD_CALLS_EITHER_SIDE
template <int FirstStage = 0, int FirstOperand = 0, class Stage, class F>
TENFOLD_HD TENFOLD_INLINE void for_each_stage(const Stage& code, F& f);

TENFOLD_CALLS_EITHER_SIDE
template <int, int, class Leaf, class F>
TENFOLD_HD TENFOLD_INLINE void for_each_under(const Leaf&, F&) {}

TENFOLD_CALLS_EITHER_SIDE
template <int FirstStage, int FirstOperand, class Stage, class T, class F>
    requires Stage::reduces
TENFOLD_HD TENFOLD_INLINE void for_each_under(const stage_read<Stage, T>& read, F& f) {
    for_each_stage<FirstStage, FirstOperand>(read.stage, f);
}

TENFOLD_CALLS_EITHER_SIDE
template <int FirstStage, int FirstOperand, class Indices, class Formula, class F>
TENFOLD_HD TENFOLD_INLINE void for_each_under(const looked_up<Indices, Formula>& gather, F& f) {
    for_each_under<FirstStage, FirstOperand>(gather.indices, f);
    for_each_under<FirstStage + Indices::total.stages, FirstOperand + Indices::total.operands - 1>(
        gather.formula, f);
}

TENFOLD_CALLS_EITHER_SIDE
template <int FirstStage, int FirstOperand, class T, class Op, int... Is, class... Args, class F>
TENFOLD_HD TENFOLD_INLINE void
for_each_under(const indexed_call<T, Op, std::integer_sequence<int, Is...>, Args...>& formula,
               F& f) {
    using call_type = std::remove_cvref_t<decltype(formula)>;
    (for_each_under<FirstStage + call_type::template stages_before<Is>,
                    FirstOperand + call_type::template nested_operands_before<Is>>(
         slot<Is>(formula.args), f),
     ...);
}

TENFOLD_CALLS_EITHER_SIDE
template <int FirstStage, int FirstOperand, class Stage, class F>
TENFOLD_HD TENFOLD_INLINE void for_each_stage(const Stage& code, F& f) {
    for_each_under<FirstStage, FirstOperand + inputs_of<Stage> + Stage::outputs + 1>(code.formula,
                                                                                     f);
    f(numbered<FirstStage + Stage::total.stages - 1, FirstOperand>{}, code);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
