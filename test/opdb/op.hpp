// A row of the op database, apart from any back end.
#pragma once

#include "support/values.hpp"

#include <span>

namespace opdb {

using namespace values;

/// The static types that a sample's operands are given.
enum class form {
    rank_0,
    dynamic,      ///< rank 3
    static_empty, ///< the static extents (2, 0, 3)
};

struct operand : array {
    shape strides;
    index_t offset = 0;
    std::shared_ptr<const void> memory;
    index_t span = 0; ///< the elements in that memory
};

/// The arguments of one call. A row uses those that its generator makes.
struct sample {
    std::string label;
    form statics;
    int axis;
    index_t k = 0;
    operand x{}, y{}, z{}, mask{}, index{};
};

class situation;

/// Makes the operands for a situation. It does not choose the situations, so no row can leave out
/// rank 0 or a zero extent.
using generator = void (*)(situation&, sample&);

struct reference {
    std::function<outcome(const sample&)> of;
    /// Whether the result has the shape of x, and so must keep a static zero extent.
    bool keeps_shape = false;
};

/// What a back end did with a sample.
struct run : outcome {
    bool is_statically_empty = true;
    bool is_supported = true; ///< false if the back end fell back on another
};

/// An op on one back end, for one element type.
struct instance {
    type element;
    void (*call)(const char* backend, const sample&, run&);
    bool has_static_forms; ///< if not, it takes only the dynamic samples
};

struct op {
    std::string name;
    generator samples;
    reference expected;
    tolerance allowed;
};

/// Adds the tests of one row on one back end, for some of its element types.
void add_tests(const char* backend, const op& row, std::span<const type> elements,
               std::span<const instance> instances);

} // namespace opdb
