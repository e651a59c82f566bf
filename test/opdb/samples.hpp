// The situations that every op meets, and the generators that turn them into operands.
#pragma once

#include "op.hpp"

namespace opdb {

/// Every situation for an element type. The same seed gives the same samples.
std::vector<sample> samples_of(generator make, type element);

/// x, y, z and a mask that broadcast together, with values of any size.
void any_values(situation& in, sample& out);
/// The same, but no integer y is 0.
void divisors(situation& in, sample& out);
/// x and y of one shape, with values whose sums do not overflow or cancel badly, and a count k
/// within the axis.
void lines(situation& in, sample& out);
/// The same with no NaN or infinity, for an op that spreads those in its own way.
void finite_lines(situation& in, sample& out);
/// `lines`, with an index tensor for take_along_axis, and y large enough to be scattered by it.
void indexed_lines(situation& in, sample& out);
/// The same with a vector of indices.
void listed_lines(situation& in, sample& out);

} // namespace opdb
