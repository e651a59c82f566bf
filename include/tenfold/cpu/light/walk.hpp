// The light way runs the stages of a tree as it meets them, each as a whole. What the planner would
// work out, the types have said: the rank, the stages and how they nest.
#pragma once

#include <tenfold/cpu/light/launch.hpp>
#include <tenfold/cpu/light/lookups.hpp>
#include <tenfold/cpu/light/operands.hpp>

#include <optional>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Spreads the strides of a reduction's result over the axes of its stage.
template <int Rank> TENFOLD_INLINE void keep_axes(light_operand& output, axis_set reduced) {
    for_each_index(static_count<Rank>{}, [&](int k) TENFOLD_ALWAYS_INLINE {
        if (!contains(reduced, Rank - 1 - k)) return;
        for_each_index(static_count<Rank>{}, [&](int back) TENFOLD_ALWAYS_INLINE {
            if (const int j = Rank - 1 - back; j >= k)
                output.stride[j] = j > k ? output.stride[j - 1] : 0;
        });
    });
}

/// What a stage writes.
enum class role_of_stage { scratch, result, only_stage, hoisted };

/// Whether a destination has no axis that repeats an element.
template <node Target> TENFOLD_INLINE bool is_distinct(const Target& destination) {
    bool is = true;
    for_each_index(static_count<rank_v<Target>>{}, [&](int k) TENFOLD_ALWAYS_INLINE {
        is = is && (destination.strides[k] != 0 || shape_of(destination)[k] == 1);
    });
    return is;
}

/// Whether a result has an element for each of its destination's.
template <node X, node Target> TENFOLD_INLINE bool fills(const X& x, const Target& destination) {
    return x.size() == destination.size() && is_distinct(destination);
}

/// Runs a stage by a call. Returns its number, if it goes into a graph. A result that is MustFill
/// does not repeat itself to fill its destination, but has the planner copy it.
template <bool MustFill, class Stage, stage_form Form, node N, node Target>
TENFOLD_INLINE int call_stage(const action& how, typed_stage<Stage, Form>& typed,
                              [[maybe_unused]] const N& n, [[maybe_unused]] const Target& to) {
    const light_stage s = typed.erased();
    if constexpr (MustFill) {
        if (!fills(n, to)) [[unlikely]] {
            const auto strides = to.strides;
            plan_repeated(how, s, shape_of(n), shape_of(to), strides.begin());
            return none;
        }
    }
    launch<Stage::kind != stage_kind::map, Form.rank>(how, s);
    return typed.operands.end()[-1].stage;
}

/// The node whose shape a stage loops over.
template <bool IsMap, node N, node Target>
TENFOLD_INLINE const auto& looped(const N& n, const Target& to) {
    if constexpr (IsMap)
        return to; // NOLINT(bugprone-return-const-ref-from-parameter): used while it lives
    else return n.child;
}

/// Runs the stage of a node, under the rules within it. With AsMap it is elementwise, whatever kind
/// the node is.
template <bool Shares, class Cuts, role_of_stage Role, bool AsMap = false, node N, node Target>
TENFOLD_INLINE int run_stage(const light_context& c, const N& n, const Target& to) {
    constexpr bool is_map = AsMap || (N::tag != node_kind::reduce && N::tag != node_kind::scan);
    constexpr bool is_result = Role == role_of_stage::result || Role == role_of_stage::only_stage;
    constexpr bool must_fill = is_result && (!is_map || contents_of<N>.costly);
    using loops = extents_t<decltype(looped<is_map>(n, to))>;
    auto code = [&]() TENFOLD_ALWAYS_INLINE {
        if constexpr (is_map) return lower_map_stage<Cuts, (Role == role_of_stage::hoisted)>(n);
        else return lower_accumulation<Cuts>(n);
    }();
    constexpr stage_form form{loops::rank, is_result,
                              !is_map && (extents_t<N>::static_size == 1 ||
                                          (N::tag == node_kind::scan && loops::rank <= 1)),
                              loops::is_static, short_row_of<decltype(code), loops>()};
    typed_stage<decltype(code), form> s(code, shape_of(looped<is_map>(n, to)));

    constexpr bool watches = is_result && !decltype(s)::runs_inline;
    light_walk<Shares, most(most(census_of<N>.rank, rank_v<Target>), 1), watches> walk{c};
    if constexpr (watches) walk.watched = reach_of(to);
    if constexpr (is_map) {
        light_operand& output = *find_operands<Cuts>(walk, n, s.operands.begin());
        walk.store_generators(n, s.operands.begin(), &output);
        walk.set_output(output, to);
    } else {
        light_operand& output = *find_operands<Cuts>(walk, n, n.child, s.operands.begin());
        walk.store_generators(n.child, s.operands.begin(), &output);
        walk.set_output(output, to);
        s.reduced = n.axes(), s.name = n.name;
        if constexpr (rank_v<N> < loops::rank) keep_axes<loops::rank>(output, s.reduced);
    }
    if constexpr (watches) s.is_near_output = walk.has_met || !is_distinct(to);

    if constexpr (decltype(s)::runs_inline) {
        if ((!must_fill || fills(n, to)) && s.try_inline(c.how)) [[likely]]
            return none;
        auto copy = s;
        return call_stage<must_fill>(c.how, copy, n, to);
    } else {
        return call_stage<must_fill>(c.how, s, n, to);
    }
}

template <node N> TENFOLD_INLINE auto scratch_for(const light_context& c, const N& n) {
    using T = value_t<N>;
    return operand_node<T, extents_t<N>, host_memory>(
        c.how.adds_to != nullptr
            ? nullptr
            : reinterpret_cast<T*>(c.memory->allocate(n.size() * index_t{sizeof(T)})),
        extents_of(n), row_major_strides(shape_of(n)));
}

/// Writes the pieces of a join one after the other.
template <bool Shares, class Cuts, node N, node Target>
void run_pieces(const light_context& c, const N& n, const Target& destination) {
    // A few columns are written side by side, and then interleaved (3 times).
    const index_t columns = shape_of(n)[n.axis], rows = n.size() / most(columns, 1);
    const bool interleaves = n.axis == rank_v<N> - 1 && columns > 1 && columns <= 4 &&
                             rows >= few_elements &&
                             destination.strides == row_major_strides(shape_of(n));
    Target to = destination;
    if (interleaves) {
        to.first = scratch_for(c, n).first;
        to.strides = row_major_strides(with_extent(shape_of(n), n.axis, 1));
        to.strides[n.axis] = rows;
    }
    value_t<N>* next = to.first;
    const auto write = [&]<class Piece>(const Piece& piece) {
        if (piece.empty()) return;
        run_stage<Shares, typename Cuts::suspended, role_of_stage::scratch, true>(
            c, piece,
            operand_node<value_t<N>, extents_t<Piece>, host_memory>(next, extents_of(piece),
                                                                    to.strides));
        next += shape_of(piece)[n.axis] * to.strides[n.axis];
    };
    n.children.unpack([&](const auto&... pieces) { (write(pieces), ...); });
    if (interleaves && c.how.runs())
        pack(*backend::element<value_t<N>>(), destination.first, to.first,
             {rows, columns, 1, rows, columns});
}

template <class Cuts, node N> light_result run_routine(const light_context& c, const N& n) {
    constexpr int rank = rank_v<N>;
    const auto to = scratch_for(c, n);
    light_walk<true, most(census_of<N>.rank, 1)> walk{c};
    array<light_operand, most_transform_inputs + 1> operands;
    array<loop_dims, most_transform_inputs + 1> extents;
    int count = 0;
    const auto given = [&](const auto& x) {
        find_operands<Cuts>(walk, x, &operands[count]);
        const light_operand& o = operands[count];
        return transform_operand{o.data,
                                 (extents[count++] = shape_ref(shape_of(x)).from_last()).begin(),
                                 o.stride.begin()};
    };
    const dims<rank> origin{};
    const transform_call call = n.children.unpack([&](const auto&... inputs) {
        return transform_call{
            rank, axes_from_last(n.whole, rank), origin.begin(), given(to), {given(inputs)...}};
    });
    if (c.how.runs())
        backend::stage<transform_stage_t<N>, N>()->transform(&n.routine, call, {0, 1, 1});
    else
        note_transform(*c.how.into, n.name, shape_of(n), n.size() * index_t{sizeof(value_t<N>)},
                       n.routine);
    return {to.first, none};
}

template <bool Shares, class Cuts, node N>
TENFOLD_INLINE light_result compute(const light_context& c, const N& n) {
    const auto to = scratch_for(c, n);
    if constexpr (N::tag == node_kind::join)
        return run_pieces<Shares, Cuts>(c, n, to), light_result{to.first, none};
    else if (try_lookups(c.how, n, to)) return {to.first, none};
    else return {to.first, run_stage<Shares, Cuts, role_of_stage::scratch>(c, n, to)};
}

template <class Cuts, node N>
[[gnu::noinline]] light_result compute_once(const light_context& c, const N& n) {
    return c.known->of(n, [&]() TENFOLD_ALWAYS_INLINE { return compute<true, Cuts>(c, n); });
}

[[gnu::noinline]] inline light_result compute_once(const light_context& c,
                                                   const sealed_body* body) {
    return c.known->of_body(body, [&](const sealed_body& each) { return each.run_light(c); });
}

/// Runs the stage of a node into scratch, unless that is done.
template <bool Shares, class Cuts, node N>
TENFOLD_INLINE light_result result_of(const light_context& c, const N& n) {
    if constexpr (N::tag == node_kind::sealed) return compute_once(c, n.body.get());
    else if constexpr (N::tag == node_kind::transform) return run_routine<Cuts>(c, n);
    else if constexpr (N::tag == node_kind::step) return result_of<Shares, Cuts>(c, n.child);
    else if constexpr (Shares) return compute_once<typename Cuts::template inside<N>>(c, n);
    else return compute<false, typename Cuts::template inside<N>>(c, n);
}

template <bool Shares, int Room, bool Watches>
template <class Cuts, node N>
TENFOLD_INLINE void light_walk<Shares, Room, Watches>::set_result(light_operand& o, const N& n) {
    set_strided<value_t<N>, Room>(o, result_of<Shares, Cuts>(*this, n), shape_of(n),
                                  row_major_strides(shape_of(n)));
    // A sealed tensor is read where it lies.
    if constexpr (Watches && census_of<N>.sealed > 0)
        has_met |= byte_range::of(o.data, n.size() * index_t{sizeof(value_t<N>)}).meets(watched);
}

template <bool Shares, int Room, bool Watches>
template <class Cuts, node N>
void light_walk<Shares, Room, Watches>::set_hoisted(light_operand* first, light_operand* end,
                                                    const N& n) const {
    const auto to = scratch_for(*this, n);
    const int stage = run_stage<Shares, Cuts, role_of_stage::hoisted, true>(*this, n, to);
    set_strided<value_t<N>, Room>(*first, {to.first, stage}, shape_of(to), to.strides);
    for (light_operand* o = first + 1; o != end; ++o)
        set_strided<value_t<N>, Room>(*o, {nullptr, none}, dims<0>{}, dims<0>{});
}

/// Whether no piece of a join can fail, or read what another has written.
template <node Target, node X> bool may_join_in_place(const Target& destination, const X& x) {
    if constexpr (census_of<X>.stages > 1 || copies_operands(census_of<X>) ||
                  census_of<X>.is_slow) {
        return false;
    } else {
        bool may = fills(x, destination);
        for_each_node<node_kind::operand>(
            x, [&, written = reach_of(destination)](const auto& leaf) {
                may = may && !written.meets(reach_of(leaf.elements()));
            });
        return may;
    }
}

/// Runs all the stages of an assignment.
template <node Target, node X>
void run_stages(const action& how, arena& memory, const void* erased) {
    const auto& [destination, x] = *static_cast<const assignment<Target, X>*>(erased);
    constexpr census tree = census_of<X>;
    constexpr bool shares =
        tree.stages > 1 || tree.is_slow || std::same_as<cuts_for<X>, step_cuts<>>;
    using cuts = typename cuts_for<X>::template inside<X>;
    std::optional<known_parts<light_result>> known;
    const light_context c{how, &memory, shares ? &known.emplace(memory) : nullptr};
    if constexpr (X::tag == node_kind::join && rank_v<X> == rank_v<Target>)
        if (may_join_in_place(destination, x))
            return run_pieces<shares, cuts>(
                c, x,
                operand_node<value_t<X>, extents_t<X>, host_memory>(
                    destination.first, extents_of(x), destination.strides));
    run_stage<shares, std::conditional_t<X::tag == node_kind::join, cuts_for<X>, cuts>,
              role_of_stage::result>(c, x, destination);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
