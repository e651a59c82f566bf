// Describing: from assignments to a graph of their distinct stages, with shapes and strides.
#pragma once

#include <tenfold/expr/known_parts.hpp>
#include <tenfold/plan/operands.hpp>
#include <tenfold/plan/passes.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

template <class Stage>
concept keeps_order =
    (!Stage::reducer_type::is_associative) || (!Stage::scanner_type::is_associative);

/// The stage_info of a lowered stage.
template <class Stage> constexpr stage_info info_of() {
    if constexpr (Stage::kind == stage_kind::join)
        return {Stage::kind, false, false, false, false, same_code<Stage>, false, pieces_read_from};
    else if constexpr (Stage::kind == stage_kind::transform)
        return {Stage::kind, false, false, false, true, same_code<typename Stage::routine_type>};
    else
        return {Stage::kind,
                Stage::indexed,
                decltype(Stage::formula)::holds.opaque,
                keeps_order<Stage>,
                decltype(Stage::formula)::holds.slow,
                same_code<Stage>};
}

/// `destination = source`, with both checked.
template <node Target, node X> struct assignment {
    Target destination;
    const X& source;
};

template <node Target, node X>
TENFOLD_INLINE constexpr auto assignment_of(const Target& destination, const X& x) {
    return assignment<Target, unmarked_t<X>>{destination, unmarked(x)};
}

/// A graph while it is described.
struct description {
    graph& g;
    known_parts<stage_result> known{g.memory};
    bool has_views = false; ///< some shape op has been folded into strides

    [[gnu::noinline]] stage_result result_of(const sealed_body* body) {
        return known.of_body(body, [&](const sealed_body& each) { return each.describe(*this); });
    }
};

/// Backend has `element<T>()` and `stage<Stage, Node>()`, which give its records for those
/// types. The graph points into the nodes.
template <class Backend> struct describer {
    description& d;

    /// The result of a node's stage, which is added with those under it unless it is there.
    template <class Cuts, node N> stage_result result_of(const N& n) {
        if constexpr (N::tag == node_kind::step) {
            return result_of<Cuts>(n.child);
        } else if constexpr (N::tag == node_kind::sealed) {
            return d.result_of(n.body.get());
        } else if constexpr (N::tag == node_kind::transform) {
            return add_transform<Cuts>(n);
        } else if constexpr (std::same_as<Cuts, step_cuts<true>>) {
            return result_of<step_cuts<>>(n);
        } else if constexpr (std::same_as<Cuts, step_cuts<>>) {
            // Comparing a step with its other uses is much quicker than describing it again.
            return d.known.of(n, [&] { return add<Cuts>(n, shape_of(n)); });
        } else {
            return add<Cuts>(n, shape_of(n));
        }
    }

    /// Adds the stage of a node. An elementwise one loops over `shape`.
    template <class Cuts, node N, class Stage = stage_t<Cuts, N>>
    [[gnu::noinline]] stage_result add(const N& n, [[maybe_unused]] shape_ref shape) {
        using inner = typename Cuts::template inside<N>;
        if constexpr (has_shifts<Cuts, N> && requires { Backend::shifts(); })
            d.g.shifts = Backend::shifts();
        if constexpr (N::tag == node_kind::join) {
            return add_join<Cuts, typename inner::suspended>(n);
        } else {
            stage& s = open<N>(Stage{lower_stage<Cuts>(n)});
            if constexpr (Stage::kind == stage_kind::map) {
                find_operands<inner>(*this, n, s.first);
                return close<N>(s, shape);
            } else {
                find_operands<inner>(*this, n, n.child, s.first);
                s.name = n.name;
                if constexpr (Stage::reduces) return close<N>(s, shape_of(n.child), n.axes());
                else return close<N>(s, shape_of(n), n.along, N::part);
            }
        }
    }

    /// Adds a stage that computes a node element by element, whatever kind it is.
    template <class Cuts, bool Rare = false, node N>
    [[gnu::noinline]] stage_result add_map(const N& n, bool is_piece = false) {
        stage& s = open<N>(lower_map_stage<Cuts, Rare>(n));
        s.is_piece = is_piece;
        find_operands<Cuts>(*this, n, s.first);
        return close<N>(s, shape_of(n));
    }

    /// An elementwise formula repeats itself to fill its destination, unless it is costly.
    template <class Cuts, node Target, node X>
    stage_result add_source(const assignment<Target, X>& a) {
        if constexpr (X::tag == node_kind::sealed) return d.result_of(a.source.body.get());
        else if (contents_of<X>.costly && a.source.size() < a.destination.size())
            return add<Cuts>(a.source, shape_of(a.source));
        else return add<Cuts>(a.source, shape_of(a.destination));
    }

    template <node Target>
    [[gnu::noinline]] void write(stage_result result, shape_ref own, const Target& destination) {
        using copy = map_stage<read<value_t<Target>>>;
        static constexpr copy copy_code{};
        operand output;
        set_elements(output, destination);
        set_destination(d.g, result, own, output, shape_of(destination),
                        {Backend::template stage<copy, void>(), &copy_code});
    }

    /// Sealed trees come first, so that the stages of any other are numbered as its type has them.
    template <node X> void add_sealed_parts(const X& x) {
        for_each_node<node_kind::sealed>(x,
                                         [&](const auto& part) { d.result_of(part.body.get()); });
    }

    // For find_operands.
    template <node N> static void set_elements(operand& o, const N& elements) {
        set_operand(o, source::memory, Backend::template element<value_t<N>>(), elements.first,
                    shape_of(elements), elements.strides.begin());
    }

    template <node N> static void set_generator(operand& o, const N& n) {
        set_operand(o, source::index, Backend::template element<index_t>(), nullptr, shape_of(n),
                    n.strides.begin());
    }

    template <class Cuts, node N> TENFOLD_INLINE void set_result(operand& o, const N& n) {
        set_stage_read(d.g, o, result_of<Cuts>(n), shape_of(n));
    }

    template <class Cuts, node N> void set_hoisted(operand* first, operand* end, const N& n) {
        set_stage_read(d.g, *first, add_map<Cuts, true>(n), shape_of(n));
        for (operand& o : std::span(first + 1, end)) reset(o, source::memory, first->element);
    }

    template <node N> void push(const N& n, operand* first, operand* end) {
        d.has_views = d.has_views || N::tag != node_kind::gather;
        if constexpr (N::tag == node_kind::gather) {
            first->range = &n.range;
            if constexpr (constexpr int rank = rank_v<decltype(n.source())>; rank > 0)
                push_lookup(d.g, first, static_cast<int>(end - first) - 1,
                            rank - 1 - static_cast<int>(n.axis));
            ++first;
        }
        if constexpr (N::tag == node_kind::pad)
            push_pad(d.g, {first, end}, shape_of(n.child), shape_of(n), n.start, n.ends);
        else if constexpr (N::tag == node_kind::reshape)
            push_reshape(d.g, {first, end}, shape_of(n.child), shape_of(n));
        else
            for (operand& o : std::span(first, end)) o.offset += push_map(n.map, o.stride);
    }

  private:
    template <class N, class Stage> TENFOLD_INLINE stage& open(Stage code) {
        int inputs = 0;
        if constexpr (Stage::kind == stage_kind::join) inputs = Stage::piece_count;
        else inputs = decltype(code.formula)::operands;
        return open_stage(
            d.g,
            {Backend::template stage<Stage, N>(), d.g.memory.template make<Stage>(std::move(code))},
            inputs, Stage::outputs);
    }

    template <node N>
    TENFOLD_INLINE stage_result close(stage& s, shape_ref shape, axis_set reduced = 0,
                                      int part = 0) {
        return close_stage(d.g, s, Backend::template element<value_t<N>>(), shape, reduced, part);
    }

    template <class Cuts, node N> stage_result add_transform(const N& n) {
        return n.children.unpack([&](const auto&... inputs) {
            stage& s =
                open_stage(d.g, {Backend::template stage<transform_stage_t<N>, N>(), &n.routine},
                           sizeof...(inputs));
            operand* next = s.first;
            ((find_operands<Cuts>(*this, inputs, next),
              set_extents(d.g, *next++, shape_of(inputs))),
             ...);
            s.name = n.name;
            return close<N>(s, shape_of(n), n.whole);
        });
    }

    template <class Cuts, class PieceCuts, node N> stage_result add_join(const N& n) {
        stage& join = open<N>(lower_stage<Cuts>(n));
        operand* to = join.first;
        if constexpr (requires { n.children; }) {
            n.children.unpack([&](const auto&... pieces) {
                (set_piece(d.g, *to++, add_map<PieceCuts>(pieces, true).stage), ...);
            });
        } else { // one stage stands for all the pieces
            stage& piece = open<void>(map_stage<read<value_t<N>>>{});
            piece.is_piece = true;
            reset(*piece.first, source::memory, Backend::template element<value_t<N>>());
            set_piece(d.g, *to, close<N>(piece, shape_of(n)).stage);
            join.listed = n.pieces;
        }
        join.name = n.name;
        join.joined = rank_v<N> - 1 - n.axis;
        return close<N>(join, shape_of(n));
    }
};

/// Fills an empty graph, and leaves it ready for a back end to group its stages.
template <class Backend, class Cuts, node... Targets, node... Xs>
TENFOLD_INLINE void describe(graph& g, const assignment<Targets, Xs>&... all) {
    constexpr bool is_tie = sizeof...(Xs) > 1;
    description d{g};
    describer<Backend> walk{d};
    (walk.add_sealed_parts(all.source), ...);
    const stage_result results[]{(is_tie && all.destination.empty()
                                      ? stage_result{}
                                      : walk.template add_source<Cuts>(all))...};
    const stage_result* result = results;
    (((is_tie && all.destination.empty()
           ? void()
           : walk.write(*result, shape_of(all.source), all.destination)),
      ++result),
     ...);
    count_readers(g);
    if constexpr (is_tie) hold_back_results(g);
    if constexpr ((census_of<Xs> + ...).sealed > 0 || std::same_as<Cuts, step_cuts<>>)
        if (d.has_views) narrow_stages(g);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
