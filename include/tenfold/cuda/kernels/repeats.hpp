// Computes once a costly call that a kernel holds several times, such as the exp of a softmax. The
// types show the candidates, and keeping.hpp finds from their operands which are the same.
#pragma once

#include <tenfold/cuda/kernels/lanes.hpp>
#include <tenfold/cuda/schedule.hpp>
#include <tenfold/plan/program.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// The formulas right under a formula that the same kernel can run.
template <class Formula> struct parts_of : std::type_identity<type_list<>> {};
template <class T, class F, class Is, class... Args>
struct parts_of<indexed_call<T, F, Is, Args...>> : std::type_identity<type_list<Args...>> {};
template <class Indices, class Formula>
struct parts_of<looked_up<Indices, Formula>> : std::type_identity<type_list<Indices, Formula>> {};
template <class Stage, class T>
    requires Stage::reduces
struct parts_of<stage_read<Stage, T>> : std::type_identity<type_list<decltype(Stage::formula)>> {};

/// How often a kernel whose root has this formula holds the type Part.
template <class Part, class Formula, class = typename parts_of<Formula>::type>
inline constexpr int copies_in = 0;
template <class Part, class Formula, class... Parts>
inline constexpr int copies_in<Part, Formula, type_list<Parts...>> =
    (int{std::same_as<Part, Formula>} + ... + copies_in<Part, Parts>);

/// Numbers the costly calls on elements in one stage's formula, in pre-order. A gather is a leaf.
template <class Formula> struct costly_calls {
    static constexpr int count = 0;
    template <class Top> static constexpr bool recurs = false;
    template <class Top> static constexpr bool recur = false;
    template <class Top> using recurring = type_list<>;

    static void list(const Formula&, int, costly_call*&) {}
};

template <class T, class F, int... Is, class... Args>
struct costly_calls<indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>> {
    using self = indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>;

    static constexpr bool is_one = F::costly && self::holds.reads_elements;
    static constexpr int count = (int{is_one} + ... + costly_calls<Args>::count);
    template <int K>
    static constexpr int before = (int{is_one} + ... + (Is < K ? costly_calls<Args>::count : 0));

    /// Whether this call occurs again in the kernel for the formula Top, and whether any here does.
    template <class Top>
    static constexpr bool recurs = [] {
        if constexpr (is_one) return copies_in<self, Top> > 1;
        else return false;
    }();
    template <class Top>
    static constexpr bool recur = (recurs<Top> || ... || costly_calls<Args>::template recur<Top>);
    template <class Top>
    using recurring = decltype((std::conditional_t<recurs<Top>, type_list<self>, type_list<>>{} +
                                ... + typename costly_calls<Args>::template recurring<Top>{}));

    static void list([[maybe_unused]] const self& c, [[maybe_unused]] int first,
                     [[maybe_unused]] costly_call*& to) {
        if constexpr (is_one) {
            static constexpr call_info info{&element_of<T>, alignof(T) <= widest_access,
                                            same_code<self>};
            *to++ = {&info, &c, first, self::operands, count - 1};
        }
        if constexpr (count > int{is_one})
            (costly_calls<Args>::list(slot<Is>(c.args), first + self::template operands_before<Is>,
                                      to),
             ...);
    }
};

/// The most costly calls in any stage of a kernel.
template <class Formula, class = typename parts_of<Formula>::type>
inline constexpr int most_costly_calls = 0;
template <class Formula, class... Parts>
inline constexpr int most_costly_calls<Formula, type_list<Parts...>> = [] {
    int count = costly_calls<Formula>::count;
    ((count = most(count, most_costly_calls<Parts>)), ...);
    return count;
}();

/// Evaluates one step of a stage, in the kernel for the formula Top.
template <class Top, geometry Shape, class Lanes, class Recurring> class repeats;

template <class Top, geometry Shape, class Lanes, class... Recurring>
class repeats<Top, Shape, Lanes, type_list<Recurring...>> {
  public:
    TENFOLD_DEVICE repeats(const Lanes& lanes, const kept_line<Shape>& kept, const repeat* plans)
        : lanes_(lanes), kept_(kept), plans_(plans) {}

    /// What `formula.run<First>(lanes)` gives. Its first costly call has the number Id.
    template <int Id, int First, class Formula> TENFOLD_DEVICE auto value(const Formula& formula) {
        if constexpr (!costly_calls<Formula>::template recur<Top>) {
            return formula.template run<First>(lanes_);
        } else if constexpr (!costly_calls<Formula>::template recurs<Top>) {
            return compute<Id, First>(formula);
        } else {
            constexpr bool is_fusing = Top::holds.reduces;
            const repeat& plan = plans_[Id];
            auto& latest = slot<place_of<Formula>>(latest_);
            if (is_fusing && plan.action == reuse::fetch) {
                latest = kept_.template load<typename Formula::type>(plan);
            } else if (!is_repeated_here<Formula> || plan.action != reuse::forward) {
                latest = compute<Id, First>(formula);
                if (is_fusing && plan.action == reuse::keep) kept_.store(plan, latest);
            }
            return latest;
        }
    }

  private:
    template <class Call> using values = array<typename Call::type, lanes_of(Shape)>;
    template <class Call>
    static constexpr bool is_repeated_here = (int{std::same_as<Call, Recurring>} + ... + 0) > 1;
    /// All calls of a type use the place of the first.
    template <class Call>
    static constexpr int place_of = [] {
        int place = 0;
        static_cast<void>(((!std::same_as<Call, Recurring> && ++place > 0) && ...));
        return place;
    }();

    const Lanes& lanes_;
    const kept_line<Shape>& kept_;
    const repeat* plans_;
    tuple<values<Recurring>...> latest_;

    template <int Id, int First, class T, class F, int... Is, class... Args>
    TENFOLD_DEVICE auto
    compute(const indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>& c) {
        if constexpr (fills_outside<F>)
            if (c.function.is_empty) return c.template run<First>(lanes_);
        // The braces put the arguments in order, which the plan relies on.
        const tuple<decltype(argument<Id, First, Is>(c))...> all{{argument<Id, First, Is>(c)}...};
        return lanes_.call(c.function, slot<Is>(all)...);
    }

    template <int Id, int First, int K, class Call> TENFOLD_DEVICE auto argument(const Call& c) {
        return value<Id + costly_calls<Call>::template before<K>,
                     First + Call::template operands_before<K>>(slot<K>(c.args));
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
