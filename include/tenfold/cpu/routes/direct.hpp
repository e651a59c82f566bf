// The direct route. It takes a line: a formula whose operands are single numbers, or contiguous and
// of one size. Each stage is one call of its kernel, in the order in which the tree has them.
#pragma once

#include <tenfold/cpu/kernels/map.hpp>
#include <tenfold/cpu/kernels/reduce_along.hpp>
#include <tenfold/cpu/routes/action.hpp>
#include <tenfold/plan/describe.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <node N> inline constexpr bool is_single = extents_t<N>::static_size == 1;

template <node X>
inline constexpr bool may_be_line = [] {
    using enum node_kind;
    constexpr census tree = census_of<X>;
    return tree.has_only(operand, scalar, step, sealed, map, reduce) && tree.is_plain &&
           tree.is_total && tree.widest <= index_t{storage_alignment};
}();

/// The memory that a line writes.
struct written_run {
    index_t address, element_size, length;
};

/// The size of a tree's operands. Unless `to` is null, each must be read before that is written.
template <node N> TENFOLD_INLINE constexpr index_t line_length(const N& n, const written_run* to);

/// That of two parts. Single numbers have the length `none`, and 0 stands for what is no line.
TENFOLD_INLINE constexpr index_t joint_length(index_t a, index_t b) {
    return a == none ? b : b == none || a == b ? a : 0;
}

template <class T, class Extents, class Memory>
TENFOLD_INLINE constexpr index_t operand_length(const operand_node<T, Extents, Memory>& n,
                                                const written_run* to) {
    constexpr bool single = Extents::static_size == 1;
    index_t size = 1;
    TENFOLD_UNROLL
    for (int k = single ? -1 : Extents::rank - 1; k >= 0; --k) {
        if (n.strides[k] != size && (Extents::rank == 1 || shape_of(n)[k] != 1)) return 0;
        size *= shape_of(n)[k];
    }
    if (size < 0) __builtin_unreachable(); // which spares the tests for `none`
    if (to != nullptr) {
        // A forward loop may read from the element that it writes, or from any later one.
        constexpr index_t read = sizeof(T);
        const index_t behind = to->address - address_of(n.first);
        const index_t ahead =
            read == to->element_size && !single ? 0 : to->length * to->element_size;
        if (static_cast<std::size_t>(behind + ahead - 1) <
            static_cast<std::size_t>(size * read + ahead - 1))
            return 0;
    }
    return single ? none : size;
}
/// The same in a call, which costs little beside a matrix and is compiled once.
template <class T, class Extents, class Memory>
[[gnu::noinline]] constexpr index_t array_length(const operand_node<T, Extents, Memory>& n,
                                                 const written_run* to) {
    return operand_length(n, to);
}

template <node N>
TENFOLD_INLINE constexpr index_t parts_length([[maybe_unused]] const N& n,
                                              [[maybe_unused]] const written_run* to) {
    if constexpr (N::tag == node_kind::scalar) return none;
    else if constexpr (N::tag == node_kind::sealed)
        return joint_length(n.body.get()->line_length, is_single<N> ? none : n.size());
    else if constexpr (N::tag == node_kind::step) return parts_length(n.child, to);
    else if constexpr (N::tag == node_kind::reduce)
        return line_length(n.child, nullptr); // it is done before any store
    else if constexpr (N::tag == node_kind::map)
        return n.children.unpack([&](const auto&... children) TENFOLD_ALWAYS_INLINE {
            index_t length = none;
            return ((length = joint_length(length, parts_length(children, to))), ...);
        });
    else if constexpr (rank_v<N> > 1) return array_length(n.elements(), to);
    else return operand_length(n.elements(), to);
}

template <node N> TENFOLD_INLINE constexpr index_t line_length(const N& n, const written_run* to) {
    // A row and a column of one size are not a line.
    return joint_length(parts_length(n, to), rank_v<N> <= 1 || is_single<N> ? none : n.size());
}

/// The same for an assignment.
template <node Target, node X>
TENFOLD_INLINE index_t assigned_length(const Target& destination, const X& x) {
    if constexpr (is_single<Target>) {
        return magnitude(line_length(x, nullptr));
    } else if constexpr (is_single<X> && (contents_of<X>.computes || is_stage(X::tag))) {
        return 0; // the planner computes it once
    } else {
        const written_run to{address_of(destination.first), sizeof(value_t<Target>),
                             destination.size()};
        return joint_length(parts_length(destination, nullptr), parts_length(x, &to));
    }
}

/// Whether the formula of a node's stage reads another stage.
template <class Cuts, node N> constexpr bool reads_stages() {
    return []<class... Cs>(type_list<Cs...>) {
        return ((is_stage(Cs::tag) || (N::tag != node_kind::step && Cuts::template cuts<Cs, N>) ||
                 reads_stages<Cuts, Cs>()) ||
                ...);
    }(children_t<N>{});
}
template <node X>
inline constexpr bool is_one_stage =
    X::tag != node_kind::sealed && !reads_stages<typename cuts_for<X>::template inside<X>, X>();

/// Whether X is a line with nothing but elementwise ops, and no stage under it.
template <node X>
inline constexpr bool is_plain_line =
    may_be_line<X> && X::tag != node_kind::reduce && is_one_stage<X>;

class line_runner {
  public:
    line_runner(const action& how, index_t length, arena& memory)
        : action_(how), length_(length), memory_(memory) {}

    /// Runs the stage of a node, and those under it. Unless the output is Single, a node that is
    /// single fills it.
    template <class Cuts, bool Single, node N>
    TENFOLD_INLINE void run(const N& n, value_t<N>* output, index_t size,
                            index_t scratch_bytes = 0) {
        using inner = typename Cuts::template inside<N>;
        using stage_type = stage_t<Cuts, N>;
        stage_type code = lower_stage<Cuts>(n);
        array<stream, decltype(code.formula)::operands> inputs;
        call_note note{nullptr, narrow_width_t<stage_type>::lanes, scratch_bytes};
        if constexpr (stage_type::reduces) {
            fill_child<inner, N>(n.child, inputs.begin());
            size = n.child.size();
            note.reduction = n.name;
        } else {
            fill<inner>(n, inputs.begin());
        }
        const block b(&code, inputs.begin(), 1, size, output);
        if constexpr (stage_type::reduces) action_.call(reduce_along_kernel<stage_type>, b, note);
        else if constexpr (Single && !decltype(code.formula)::holds.slow)
            action_.call(single_kernel<stage_type>, b, note);
        else action_.call(map_kernel<stage_type>, b, note);
    }

    /// Runs the elementwise formulas of a tie as one.
    template <node... Targets, node... Xs>
    TENFOLD_INLINE void run_tie(const assignment<Targets, Xs>&... all) {
        using stage_type = tie_stage<formula_t<cuts_for<Xs>, Xs>...>;
        stage_type code{{}, {{}, {{lower_formula<cuts_for<Xs>>(all.source)}...}}};
        array<stream, decltype(code.formula)::operands + int{sizeof...(Xs)}> streams;
        stream* next = streams.begin();
        ((next = fill<cuts_for<Xs>>(all.source, next)), ...);
        ((*next++ = {all.destination.first, 0, 1}), ...);
        const block b(&code, streams.begin(), 1, length_);
        const call_note note{nullptr, narrow_width_t<stage_type>::lanes};
        action_.call(tie_kernel<formula_t<cuts_for<Xs>, Xs>...>, b, note);
    }

    /// Runs the stage of a node into scratch, unless that is done.
    template <class Cuts, node N> const void* values_of(const N& n) {
        if constexpr (N::tag == node_kind::sealed) {
            return values_of(n.body.get());
        } else {
            return known_.of(n, [&]() TENFOLD_ALWAYS_INLINE -> const void* {
                const index_t size = is_single<N> ? 1 : length_,
                              bytes = size * index_t{sizeof(value_t<N>)};
                auto* const values = reinterpret_cast<value_t<N>*>(memory_.allocate(bytes));
                run<Cuts, is_single<N>>(n, values, size, bytes);
                return values;
            });
        }
    }

  private:
    const action& action_;
    index_t length_;
    arena& memory_;
    known_parts<const void*> known_{memory_};

    [[gnu::noinline]] const void* values_of(const sealed_body* body) {
        return known_.of_body(body,
                              [&](const sealed_body& each) { return each.run_as_line(*this); });
    }

    template <class Cuts, node Parent, node Child>
    TENFOLD_INLINE stream* fill_child(const Child& child, stream* to) {
        if constexpr (Cuts::template cuts<Child, Parent>)
            *to++ = {values_of<Cuts>(unmarked(child)), 0, is_single<Child> ? 0 : 1};
        else to = fill<Cuts>(child, to);
        return to;
    }

    template <class Cuts, node N>
    TENFOLD_INLINE stream* fill([[maybe_unused]] const N& n, stream* to) {
        [[maybe_unused]] constexpr index_t step = is_single<N> ? 0 : 1;
        if constexpr (is_stage(N::tag)) *to++ = {values_of<Cuts>(n), 0, step};
        else if constexpr (N::tag == node_kind::step) to = fill<Cuts>(n.child, to);
        else if constexpr (N::tag == node_kind::operand) *to++ = {n.elements().first, 0, step};
        else if constexpr (N::tag == node_kind::map)
            n.children.unpack([&](const auto&... children) TENFOLD_ALWAYS_INLINE {
                ((to = fill_child<Cuts, N>(children, to)), ...);
            });
        return to;
    }
};

/// Returns whether the assignment could take this route. Several stages must be so short that the
/// planner would run them in turn too, as it then gives the same bits.
template <node Target, node X>
[[gnu::noinline]] bool try_line(const action& how, const assignment<Target, X>& only) {
    const auto& [destination, x] = only;
    constexpr index_t longest = is_one_stage<X> ? direct_elements - 1 : direct_line;
    const index_t length = assigned_length(destination, x);
    if (length == 0 || length > longest || !how.team.is_one(length)) return false;
    stack_arena<is_one_stage<X> ? 1 : line_stack_bytes> memory;
    line_runner(how, length, memory)
        .run<cuts_for<X>, is_single<Target>>(x, destination.first, destination.size());
    return true;
}

template <node... Targets, node... Xs>
[[gnu::noinline]] bool try_lines(const action& how, const assignment<Targets, Xs>&... all) {
    const index_t length = std::max({all.destination.size()...});
    const auto fits = [&]<class Target>(const Target& destination) TENFOLD_ALWAYS_INLINE {
        return destination.size() == length &&
               ((assigned_length(destination, all.source) == length &&
                 assigned_length(destination, all.destination) == length) &&
                ...);
    };
    if (length == 0 || !how.team.is_one(length) || !(fits(all.destination) && ...)) return false;
    arena unused;
    line_runner(how, length, unused).run_tie(all...);
    return true;
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
