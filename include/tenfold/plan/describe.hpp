// Walks an expression beside its lowered program, and records shapes and strides in a graph.
#pragma once

#include <tenfold/plan/build.hpp>
#include <tenfold/plan/lower.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The stage_info of a lowered stage.
template <class Stage> constexpr stage_info info_of() {
    constexpr auto same = +[](const void* a, const void* b) {
        return static_cast<const Stage*>(a)->same_as(*static_cast<const Stage*>(b));
    };
    if constexpr (Stage::reduces) return {true, Stage::reducer_type::indexed, same};
    else return {false, false, same};
}

/// A bound on the unravels that a tree needs: one for each reshape above each operand.
template <node N, int Reshapes = 0, class Children = children_t<N>>
inline constexpr int unravels_of = 0;
template <node N, int Reshapes, class... Cs>
inline constexpr int unravels_of<N, Reshapes, type_list<Cs...>> = [] {
    if constexpr (N::tag == node_kind::reduce) return Reshapes + (unravels_of<Cs> + ...);
    else if constexpr (sizeof...(Cs) == 0) return Reshapes;
    else return (unravels_of<Cs, Reshapes + (N::tag == node_kind::reshape ? 1 : 0)> + ...);
}();

template <class Formula>
concept reads_map_stage = requires { &Formula::stage; } && !decltype(Formula::stage)::reduces;

/// Backend has `element<T>()` and `stage<Stage, Total>()`, which give its records for those types.
template <class Backend> struct describer {
    graph& g;

    /// Adds the stage for node `n`, looping over `shape`, and the stages under it.
    template <node N, class Stage>
    int add(const N& n, const Stage& code, [[maybe_unused]] shape_ref shape) {
        constexpr int count = decltype(code.formula)::operands;
        operand* const inputs = open_stage(g, count);
        const element_info* const result = Backend::template element<typename Stage::type>();
        if constexpr (Stage::reduces) {
            fill(n.child, code.formula, inputs);
            g[g.stage_count].name = n.name;
            return close_stage(g, Backend::template stage<Stage, N::is_total>(), &code,
                               {inputs, count}, result, shape_of(n.child), n.axes());
        } else {
            fill(n, code.formula, inputs);
            return close_stage(g, Backend::template stage<Stage, false>(), &code, {inputs, count},
                               result, shape, 0);
        }
    }

    template <node N> static void set_elements(operand& o, const N& elements) {
        set_operand(o, source::memory, Backend::template element<value_t<N>>(), elements.first,
                    shape_of(elements), elements.strides.begin());
    }

  private:
    /// Sets the operands of a formula, with strides over the axes of its node.
    template <node N, class Formula>
    TENFOLD_INLINE void fill([[maybe_unused]] const N& n, [[maybe_unused]] const Formula& formula,
                             [[maybe_unused]] operand* to) {
        if constexpr (reads_map_stage<Formula> || N::tag == node_kind::reduce) {
            set_stage_read(g, *to, add(n, formula.stage, shape_of(n)), shape_of(n));
        } else if constexpr (N::tag == node_kind::operand) {
            set_elements(*to, n.elements());
        } else if constexpr (N::tag == node_kind::index) {
            set_operand(*to, source::index, Backend::template element<index_t>(), nullptr,
                        shape_of(n), n.strides.begin());
        } else if constexpr (N::tag == node_kind::map) {
            fill_arguments(n, formula, to);
        } else if constexpr (N::tag == node_kind::reindex) {
            fill(n.child, formula, to);
            push_map(n.map, {to, Formula::operands});
        } else if constexpr (N::tag == node_kind::reshape) {
            fill(n.child, formula, to);
            push_reshape(g, {to, Formula::operands}, shape_of(n.child), shape_of(n));
        }
    }

    template <node N, class T, class F, int... Is, class... Args>
    TENFOLD_INLINE void
    fill_arguments(const N& n,
                   const indexed_call<T, F, std::integer_sequence<int, Is...>, Args...>& formula,
                   operand* to) {
        using call_type = std::remove_cvref_t<decltype(formula)>;
        (fill(slot<Is>(n.children), slot<Is>(formula.args),
              to + call_type::template operands_before<Is>),
         ...);
    }

    template <int Out, int In>
    static void push_map(const index_map<Out, In>& map, std::span<operand> operands) {
        for (operand& o : operands) {
            dims<In> before{};
            for (int k = 0; k < In; ++k) before[k] = std::exchange(o.stride[In - 1 - k], 0);
            const dims<Out> after = map.strides(before);
            for (int k = 0; k < Out; ++k) o.stride[Out - 1 - k] = map.shape[k] == 1 ? 0 : after[k];
            o.offset += map.offset(before);
        }
    }
};

/// The graph of `destination = expression`. It points into `program`, the lowered expression.
template <class Backend, node X, class Program> class described {
    using copy = map_stage<read<value_t<X>>>;
    // Two copies may follow the program: one to repeat a reduction's result, one to avoid overlap.
    static constexpr demand total = Program::total + copy::total + copy::total;
    static constexpr copy copy_code{};

    graph_storage<total.stages, total.operands, unravels_of<X>> storage_;

  public:
    static constexpr int most_stages = total.stages;
    static constexpr int most_operands = total.operands;

    graph g = storage_.empty_graph();
    copy_stage copier{Backend::template stage<copy, false>(), &copy_code};

    template <node Target>
    described(const Target& destination, const X& x, const Program& program) {
        describer<Backend>{g}.add(x, program, shape_of(destination));
        operand output;
        describer<Backend>::set_elements(output, destination);
        set_destination(g, output, shape_of(destination), shape_of(x), copier);
    }
    described(const described&) = delete;
    described& operator=(const described&) = delete;
    ~described() = default;
};

} // namespace tenfold::detail::inline TENFOLD_ABI
