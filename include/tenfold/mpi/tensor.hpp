// A tensor of which each process holds some rows, and its node in an expression.
#pragma once

#include <tenfold/mpi/communicator.hpp>
#include <tenfold/ops/gather.hpp>
#include <tenfold/tensor/view.hpp>

#include <vector>

/// @page mpi

namespace tenfold {
namespace detail::sharding {

struct row_range {
    index_t begin = 0, end = 0;

    index_t count() const { return end - begin; }
};

/// Process k has the rows from offsets[k] to offsets[k + 1].
struct partition {
    std::shared_ptr<const communicator> group;
    std::vector<index_t> offsets;

    row_range own() const {
        const auto rank = static_cast<std::size_t>(group->rank);
        return {offsets[rank], offsets[rank + 1]};
    }
};

/// Null if every process has all rows.
using split = std::shared_ptr<const partition>;

/// Rank 0 counts as one row.
template <expression X> row_range all_rows(const X& x) { return {0, extent_along(shape_of(x), 0)}; }

template <expression X> row_range own_rows(const X& x, const split& by) {
    return by ? by->own() : all_rows(x);
}

/// The extents of any number of the rows.
template <class Extents> using rows_extents = extents_for<with_extent(Extents::statics, 0, dyn)>;

template <expression X> auto extents_for_rows(const X& x, row_range rows) {
    return rows_extents<extents_t<X>>(with_extent(shape_of(x), 0, rows.count()));
}

template <class Element, class Extents> struct shard {
    Element* first; ///< of this process's rows
    dims<Extents::rank> strides;
    split by;
    std::shared_ptr<const void> owner;
};

} // namespace detail::sharding

namespace detail::inline TENFOLD_ABI {

namespace abi_types {

/// It has the shape of the whole, so ops check and broadcast it alike on every process.
template <class Element, class Extents>
struct shard_node : lazy<shard_node<Element, Extents>, node_kind::operand,
                         std::remove_const_t<Element>, Extents, sharded_memory> {
    sharding::shard<Element, Extents> held;

    shard_node(const Extents& extents, sharding::shard<Element, Extents> from)
        : shard_node::lazy(extents), held(std::move(from)) {}
};

} // namespace abi_types

} // namespace detail::inline TENFOLD_ABI

namespace mpi {

/// A tensor that is split along axis 0 over processes, or that each has whole. Its shape is that of
/// the whole. Copies share the elements.
/// @call class mpi::tensor<T, Es...>
template <class T, index_t... Es>
class tensor : public expression_base<std::remove_const_t<T>, detail::extents<Es...>,
                                      detail::sharded_memory> {
    using extents = detail::extents<Es...>;
    using local_extents = detail::sharding::rows_extents<extents>;

  public:
    tensor(const extents& whole, detail::sharding::shard<T, extents> held)
        : tensor::expression_base(whole), held_(std::move(held)) {}

    /// Whether every process has all rows, as after a reduction over axis 0.
    bool is_whole() const { return held_.by == nullptr; }

    /// Where this process's rows start in the whole.
    index_t first_row() const { return detail::sharding::own_rows(*this, held_.by).begin; }

    /// A view of this process's rows. It keeps alive those that the tensor owns.
    auto local() const {
        const auto rows = detail::sharding::own_rows(*this, held_.by);
        return detail::shared_view<T, local_extents, detail::host_memory>(
            {held_.first, detail::sharding::extents_for_rows(*this, rows), held_.strides},
            held_.owner);
    }

    /// A lazy slice.
    /// @call operator()(indices...)
    template <class = detail::this_abi, class... Is>
        requires detail::basic_indices<Is...>
    auto operator()(const Is&... indices) const {
        return detail::subscript(*this, indices...);
    }
    template <class = detail::this_abi, class... Is>
        requires detail::has_index_tensor<Is...>
    auto operator()(Is&&... indices) const {
        return detail::subscript_by_tensors(*this, std::forward<Is>(indices)...);
    }

    template <class = detail::this_abi, class... Is> auto operator[](Is&&... indices) const {
        return (*this)(std::forward<Is>(indices)...);
    }

    template <class = detail::this_abi> auto as_node() const {
        return detail::shard_node<T, extents>(this->extents_, held_);
    }

  private:
    detail::sharding::shard<T, extents> held_;
};

} // namespace mpi
} // namespace tenfold
