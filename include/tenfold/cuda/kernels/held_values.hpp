// The values that a team keeps in registers from stage to stage while it holds a row: those that
// the first stage reads, and those of costly calls. The types show which parts of a formula may be
// the same, and each launch tells the kernel which are.
#pragma once

#include <tenfold/cuda/kernels/repeats.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Larger formulas have no such kernel.
inline constexpr int most_held_operands = 64;

template <class... Ts> type_list<> first_only(type_list<Ts...>);
template <class T, class... Ts> type_list<T> first_only(type_list<T, Ts...>);

/// The parts of a formula, in any stage and outermost first, for which Test holds. A part that
/// passes is not looked into, unless IsDeep.
template <template <class> class Test, bool IsDeep, class Formula,
          class = typename parts_of<Formula>::type>
struct parts_where;
template <template <class> class Test, bool IsDeep, class Formula, class... Parts>
struct parts_where<Test, IsDeep, Formula, type_list<Parts...>> {
    using inner =
        decltype((type_list<>{} + ... + typename parts_where<Test, IsDeep, Parts>::type{}));
    using type = std::conditional_t<
        Test<Formula>::value,
        decltype(type_list<Formula>{} + std::conditional_t<IsDeep, inner, type_list<>>{}), inner>;
};

/// A list without its repetitions.
template <class List, class Known = type_list<>> struct distinct : std::type_identity<Known> {};
template <class T, class... Ts, class... Known>
struct distinct<type_list<T, Ts...>, type_list<Known...>>
    : distinct<type_list<Ts...>, std::conditional_t<(std::same_as<T, Known> || ...),
                                                    type_list<Known...>, type_list<Known..., T>>> {
};

/// The types of the values that the kernel for the formula Top holds.
template <class Top> class held_types {
    template <class F>
    struct is_first_stage : std::bool_constant<F::total.stages == 1 && F::operands == 1 &&
                                               !F::holds.computes && F::holds.reduces> {};
    template <class F>
    struct recurs : std::bool_constant<F::holds.reads_elements && (copies_in<F, Top> > 1)> {};

    template <class... Stages>
    static auto row_of(type_list<Stages...>)
        -> decltype(gpu::first_only((type_list<>{} + ... +
                                     typename parts_where<recurs, false, Stages>::type{})));
    using row = decltype(row_of(typename parts_where<is_first_stage, false, Top>::type{}));

    template <class F, class Row = row> struct is_costly : std::false_type {};
    template <class F, class... Row>
    struct is_costly<F, type_list<Row...>>
        : std::bool_constant<costly_calls<F>::template recurs<Top> &&
                             (copies_in<F, Top> >
                              (0 + ... + (copies_in<F, Row> * copies_in<Row, Top>)))> {};
    template <class F> using is_costly_call = is_costly<F>;

  public:
    using type =
        typename distinct<decltype(row{} +
                                   typename parts_where<is_costly_call, true, Top>::type{})>::type;
};

template <class Top, class Types = typename held_types<Top>::type> struct held_values;

template <class Top, class... Held> struct held_values<Top, type_list<Held...>> {
    static constexpr int count = sizeof...(Held);

    /// The number of a type among those that are held, or `count`.
    template <class Formula>
    static constexpr int place_of = [] {
        int place = 0;
        static_cast<void>(((!std::same_as<Formula, Held> && ++place > 0) && ...));
        return place;
    }();

    template <int Lanes> struct registers {
        tuple<array<typename Held::type, Lanes>...> latest;
        array<bool, count> is_spent{}; ///< the compiler knows these
    };

    /// For each type, by their first operands, the parts that equal the latest before them.
    using repeated = array<array<bool, most_held_operands>, count>;

    /// Evaluates a formula whose first operand is the stage's First, and the kernel's Number.
    /// The last stage frees registers early: a value that has to be computed again uses no other,
    /// and a cheap one is used once, as a weight may have the type of the row.
    template <bool IsLast, int First, int Number, class Formula, class Lanes, class Registers>
    static TENFOLD_DEVICE auto value(const Formula& formula, const Lanes& lanes, Registers& held,
                                     const repeated& flags) {
        if constexpr (constexpr int place = place_of<Formula>; place < count) {
            auto& latest = slot<place>(held.latest);
            const bool is_there = !held.is_spent[place] && flags[place][Number];
            held.is_spent[place] = IsLast && !Formula::holds.costly;
            if (is_there) return latest;
            if constexpr (IsLast) return latest = formula.template run<First>(lanes);
            else return latest = of_parts<false, First, Number>(formula, lanes, held, flags);
        } else {
            return of_parts<IsLast, First, Number>(formula, lanes, held, flags);
        }
    }

    /// Sets the flags, from the stages of a launch in the order in which they run.
    class finder {
      public:
        finder(const device_operand<few_loops>* operands, repeated& flags)
            : operands_(operands), flags_(flags) {}

        template <bool IsLast, class Formula> void visit(const Formula& formula, int number) {
            if constexpr (constexpr int place = place_of<Formula>; place < count) {
                const auto [earlier, its_number] =
                    std::exchange(latest_[place], {&formula, number});
                if (earlier != nullptr && same_code<Formula>(earlier, &formula) &&
                    std::equal(operands_ + number, operands_ + number + Formula::operands,
                               operands_ + its_number, read_alike))
                    return void(flags_[place][number] = true);
                if (IsLast) return;
            }
            visit_parts<IsLast>(formula, number);
        }

      private:
        struct part {
            const void* formula;
            int number;
        };

        const device_operand<few_loops>* operands_;
        repeated& flags_;
        array<part, count> latest_{};

        static bool read_alike(const device_operand<few_loops>& a,
                               const device_operand<few_loops>& b) {
            return a.mode == b.mode && a.shared_at == b.shared_at && a.data == b.data &&
                   a.offset == b.offset && a.stride == b.stride;
        }

        template <bool, class Leaf> void visit_parts(const Leaf&, int) {}
        template <bool IsLast, class T, class F, int... Is, class... Args>
            requires(!fills_outside<F>)
        void visit_parts(const indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>& c,
                         int number) {
            (visit<IsLast>(slot<Is>(c.args), number + c.template operands_before<Is>), ...);
        }
    };

  private:
    template <bool, int First, int, class Leaf, class Lanes, class Registers>
    static TENFOLD_DEVICE auto of_parts(const Leaf& leaf, const Lanes& lanes, Registers&,
                                        const repeated&) {
        return leaf.template run<First>(lanes);
    }
    template <bool IsLast, int First, int Number, class T, class F, int... Is, class... Args,
              class Lanes, class Registers>
        requires(!fills_outside<F>)
    static TENFOLD_DEVICE auto
    of_parts(const indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>& c,
             const Lanes& lanes, Registers& held, const repeated& flags) {
        using call = std::remove_cvref_t<decltype(c)>;
        // The braces put the arguments in order, which the flags rely on.
        const tuple<decltype(slot<Is>(c.args).template run<0>(lanes))...> all{
            {value<IsLast, First + call::template operands_before<Is>,
                   Number + call::template operands_before<Is>>(slot<Is>(c.args), lanes, held,
                                                                flags)}...};
        return lanes.call(c.function, slot<Is>(all)...);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
