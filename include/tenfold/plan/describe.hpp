// Walks an expression beside its lowered program, and records shapes and strides in a graph.
#pragma once

#include <tenfold/plan/detour.hpp>
#include <tenfold/plan/lower.hpp>
#include <tenfold/plan/overlap.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The stage_info of a lowered stage.
template <class Stage> constexpr stage_info info_of() {
    if constexpr (Stage::kind == stage_kind::join)
        return {Stage::kind, false, same_code<Stage>, pieces_read_from};
    else return {Stage::kind, Stage::indexed, same_code<Stage>};
}

/// A bound on the detours that a tree needs: one for each node that may add one, above each
/// operand.
template <node N, int Above = 0, class Children = children_t<N>>
inline constexpr int detours_of = 0;
template <node N, int Above, class... Cs>
inline constexpr int detours_of<N, Above, type_list<Cs...>> = [] {
    constexpr bool adds =
        N::tag == node_kind::reshape || N::tag == node_kind::roll || N::tag == node_kind::gather;
    if constexpr (is_stage(N::tag) || sizeof...(Cs) == 0) return (Above + ... + detours_of<Cs>);
    else return (detours_of<Cs, Above + (adds ? 1 : 0)> + ...);
}();

template <class Formula>
concept reads_map_stage = decltype(Formula::stage)::kind == stage_kind::map;

/// Backend has `element<T>()` and `stage<Stage, Total>()`, which give its records for those types.
template <class Backend> struct describer {
    graph& g;

    /// Adds the stage for node `n`, looping over `shape`, and the stages under it.
    template <node N, class Stage>
    int add(const N& n, const Stage& code, [[maybe_unused]] shape_ref shape) {
        if constexpr (Stage::kind == stage_kind::join) {
            return add_join(n, code);
        } else {
            constexpr int count = decltype(code.formula)::operands;
            operand* const inputs = open_stage(g, count, Stage::outputs);
            if constexpr (Stage::kind == stage_kind::map) {
                fill(n, code.formula, inputs);
                return close(code, {inputs, count}, shape);
            } else {
                fill(n.child, code.formula, inputs);
                g[g.stage_count].name = n.name;
                if constexpr (Stage::reduces) {
                    return close<N::is_total>(code, {inputs, count}, shape_of(n.child), n.axes());
                } else {
                    const int id = close<(rank_v<N> <= 1), value_t<N>>(code, {inputs, count},
                                                                       shape_of(n), n.along);
                    g[id].output().part = N::part;
                    return id;
                }
            }
        }
    }

    template <node N> static void set_elements(operand& o, const N& elements) {
        set_operand(o, source::memory, Backend::template element<value_t<N>>(), elements.first,
                    shape_of(elements), elements.strides.begin());
    }

  private:
    template <bool Total = false, class Result = void, class Stage>
    int close(const Stage& code, std::span<operand> inputs, shape_ref shape, axis_set reduced = 0) {
        using type = std::conditional_t<std::is_void_v<Result>, typename Stage::type, Result>;
        return close_stage(g, Backend::template stage<Stage, Total>(), &code, inputs,
                           Backend::template element<type>(), shape, reduced);
    }

    template <node N, class T, class... Pieces>
    int add_join(const N& n, const join_stage<T, Pieces...>& code) {
        constexpr int count = sizeof...(Pieces);
        operand* const inputs = open_stage(g, count);
        if constexpr (requires { n.children; }) {
            [&]<int... Is>(std::integer_sequence<int, Is...>) {
                (set_piece(g, inputs[Is],
                           add(slot<Is>(n.children), slot<Is>(code.pieces),
                               shape_of(slot<Is>(n.children)))),
                 ...);
            }(std::make_integer_sequence<int, count>{});
        } else {
            operand* const listed = open_stage(g, 1);
            reset(*listed, source::memory, Backend::template element<T>());
            set_piece(g, *inputs, close(slot<0>(code.pieces), {listed, 1}, shape_of(n)));
        }
        stage& join = g[close(code, {inputs, count}, shape_of(n))];
        join.name = n.name;
        join.joined = rank_v<N> - 1 - n.axis;
        if constexpr (requires { n.pieces; }) join.listed = n.pieces;
        return g.last();
    }

    /// Sets the operands of a formula, with strides over the axes of its node.
    template <node N, class Formula>
    TENFOLD_INLINE void fill([[maybe_unused]] const N& n, [[maybe_unused]] const Formula& formula,
                             [[maybe_unused]] operand* to) {
        if constexpr (reads_map_stage<Formula> || is_stage(N::tag)) {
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
        } else if constexpr (N::tag == node_kind::roll) {
            fill(n.child, formula, to);
            push_roll(g, {to, Formula::operands}, shape_of(n), n.rotation);
        } else if constexpr (N::tag == node_kind::gather) {
            fill(n.indices(), formula.indices, to);
            to->range = &n.range;
            fill(n.source(), formula.formula, to + 1);
            constexpr int rank = rank_v<decltype(n.source())>;
            if constexpr (rank > 0) push_lookup(g, to, Formula::operands - 1, rank - 1 - n.axis);
            push_map(n.map, {to + 1, Formula::operands - 1});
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

/// `destination = source`, with both checked.
template <node Target, node X> struct assignment {
    Target destination;
    const X& source;
};

/// Room for the graph of some assignments, whose sources Xs were lowered to Programs.
template <class Backend, class Sources, class... Programs> class described;

template <class Backend, node... Xs, class... Programs>
class described<Backend, type_list<Xs...>, Programs...> {
    // Copies may follow a program: one to repeat or share its result, one to avoid overlap, and in
    // a tie one to hold the result back.
    static constexpr int copies = sizeof...(Xs) == 1 ? 2 : 3 * int{sizeof...(Xs)};
    static constexpr demand total =
        (Programs::total + ...) + demand{copies, copies * (1 + stage_demand.operands)};

    graph_storage<total.stages, total.operands, (detours_of<Xs> + ...)> storage_;

  public:
    static constexpr int most_stages = total.stages;
    static constexpr int most_operands = total.operands;

    graph g = storage_.empty_graph();

    described() {} // NOLINT(modernize-use-equals-default): that could zero the storage
    described(const described&) = delete;
    described& operator=(const described&) = delete;
    ~described() = default;

    /// The graph points into `x` and `program`.
    template <node Target, node X, class Program>
    void add(const Target& destination, const X& x, const Program& program) {
        using copy = map_stage<read<value_t<X>>>;
        static constexpr copy copy_code{};
        describer<Backend>{g}.add(x, program, shape_of(destination));
        operand output;
        describer<Backend>::set_elements(output, destination);
        set_destination(g, output, shape_of(destination), shape_of(x),
                        {Backend::template stage<copy, false>(), &copy_code});
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
