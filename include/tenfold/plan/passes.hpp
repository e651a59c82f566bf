// What a formula calls to fill its graph. None of it depends on the formula: passes/ defines it.
#pragma once

#include <tenfold/plan/graph.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

TENFOLD_ONCE void set_operand(operand& o, source from, const element_info* element,
                              const void* data, shape_ref shape, const index_t* strides);

/// Makes `o` read a whole result, under the given shape.
TENFOLD_ONCE void set_stage_read(const graph& g, operand& o, stage_result result, shape_ref shape);

/// Gives the input of a transform a shape of its own.
TENFOLD_ONCE void set_extents(const graph& g, operand& o, shape_ref shape);

/// Makes `o`, an input of a join, refer to a piece.
TENFOLD_ONCE void set_piece(const graph& g, operand& o, int piece);

TENFOLD_ONCE void push_reshape(graph& g, std::span<operand> operands, shape_ref from, shape_ref to);
TENFOLD_ONCE void push_pad(graph& g, std::span<operand> operands, shape_ref from, shape_ref to,
                           shape_ref start, boundary ends);
/// Has the `count` operands that follow `indices` move along `axis` by its values.
TENFOLD_ONCE void push_lookup(graph& g, operand* indices, int count, int axis);

/// A stage with room for its operands, which is not in the graph yet.
TENFOLD_ONCE stage& open_stage(graph& g, stage_code what, int inputs, int outputs = 1);

/// Adds a stage, given its shape and reduced axes in the user's order. Returns its result, or that
/// of an equal stage before it, in which case nothing will read the new one.
TENFOLD_ONCE stage_result close_stage(graph& g, stage& s, const element_info* element,
                                      shape_ref shape, axis_set reduced, int part);

/// Has a result of shape `own` go to a destination. It is copied if it has to be repeated to fill
/// that, or has a destination already.
TENFOLD_ONCE void set_destination(graph& g, stage_result result, shape_ref own,
                                  const operand& destination, shape_ref shape, stage_code copy);

TENFOLD_ONCE void count_readers(const graph& g);

/// Holds back the results of a tie that another stage reads, or whose destination a later one
/// reads. The copies come last, and where they take that stage's tiles only a tile is held.
TENFOLD_ONCE void hold_back_results(graph& g);

/// Takes shape ops into sealed trees: see passes/narrow.hpp.
TENFOLD_ONCE void narrow_stages(graph& g);

/// Returns whether it has tiled `root`: see passes/halos.hpp.
TENFOLD_ONCE bool tile_with_halos(const graph& g, int root, const tile_budget& budget);

// For a `stage_info`.

TENFOLD_ONCE bool pieces_read_from(const graph& g, const stage& join, const stage& writer,
                                   const operand& output);
TENFOLD_ONCE std::string products_text(const stage& s, const loop_dims& extents);
/// Returns whether it has tiled `root`. If not, the group is still to be gathered.
TENFOLD_ONCE bool tile_products(const graph& g, int root, const tile_budget& budget);

} // namespace tenfold::detail::inline TENFOLD_ABI
