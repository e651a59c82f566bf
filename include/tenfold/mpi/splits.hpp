// How the rows of each node are split. This follows from shapes and partitions alone, so every
// process refuses the same expressions.
#pragma once

#include <tenfold/expr/join.hpp>
#include <tenfold/mpi/tensor.hpp>

#include <algorithm>

namespace tenfold::detail::sharding::inline TENFOLD_ABI {

[[noreturn]] inline void refuse_to_move(const char* op, const char* because) {
    fail<shape_error>(op, ": this would move rows between processes, as ", because,
                      "; use mpi::gather first");
}

/// The split of operands whose rows go together.
inline split common_split(const char* op, const split& a, const split& b) {
    if (a && b && a->offsets != b->offsets)
        refuse_to_move(op, concatenate("the operands' shards start at rows ",
                                       number_list{a->offsets.data(), a->group->size}, " and ",
                                       number_list{b->offsets.data(), b->group->size})
                               .c_str());
    return a ? a : b;
}

template <std::invocable<index_t> F> split with_offsets(const split& from, F offset_for) {
    partition result = *from;
    std::ranges::transform(result.offsets, result.offsets.begin(), offset_for);
    return result.offsets == from->offsets ? from : std::make_shared<partition>(std::move(result));
}

/// The source rows from one row of the result to the next, or 0 if they do not follow that way.
template <int Out, int In> index_t row_step(const index_map<Out, In>& map, index_t source_rows) {
    if constexpr (Out == 0 || In == 0) {
        return 0;
    } else {
        for (int k = 1; k < Out; ++k)
            if (map.step[k][0] != 0) return 0;
        return Out == In && source_rows == 1 && map.shape[0] == 1 ? 1 : most(map.step[0][0], 0);
    }
}

class split_finder {
  public:
    explicit split_finder(const communicator& group) : group_(group) {}

    template <node X> split operator()(const X& x) const {
        if constexpr (!sharded<X>) return nullptr;
        else return of(x);
    }

  private:
    const communicator& group_;

    template <class T, class Extents> split of(const shard_node<T, Extents>& n) const {
        if (n.held.by && !n.held.by->group->matches(group_))
            fail<value_error>("mpi: a tensor was sharded over other processes than the policy's");
        return n.held.by;
    }

    template <class Key, node... Children>
    split of(const basic_map_node<Key, Children...>& n) const {
        constexpr const char* op = Key::type::name;
        split result;
        n.children.unpack([&](const auto&... each) {
            ((result = common_split(op, result, broadcast(op, each, n))), ...);
        });
        return result;
    }

    template <node X>
        requires(X::tag == node_kind::reduce)
    split of(const X& n) const {
        const split by = (*this)(n.child);
        return contains(n.axes(), 0) ? nullptr : by;
    }

    template <class Key, node Child, int Part>
    split of(const basic_scan_node<Key, Child, Part>& n) const {
        return (*this)(n.child);
    }

    template <node Child, class Extents> split of(const reindex_node<Child, Extents>& n) const {
        return through("a shape op", n.map, n.child);
    }

    template <node Child, class Extents> split of(const reshape_node<Child, Extents>& n) const {
        split by = (*this)(n.child);
        const index_t before = all_rows(n.child).end, after = all_rows(n).end;
        if (!by || (Extents::rank > 0 && before == after)) return by;
        return with_offsets(by, [&](index_t row) {
            if (Extents::rank > 0 && after % most(before, 1) == 0 && (before > 0 || after == 0))
                return row * (after / most(before, 1));
            if (Extents::rank == 0 || n.empty() ||
                row * (n.size() / before) % (n.size() / after) != 0)
                refuse_to_move("reshape", "a row of the result spans two shards");
            return row * (n.size() / before) / (n.size() / after);
        });
    }

    template <node Child, class Extents> split of(const pad_node<Child, Extents>& n) const {
        return unless(n.start[0] != 0 || all_rows(n).end != all_rows(n.child).end, n.name,
                      (*this)(n.child));
    }

    template <class T, class Extents, node... Pieces>
    split of(const join_node<T, Extents, Pieces...>& n) const {
        split result;
        n.children.unpack([&](const auto&... each) {
            ((result = common_split(n.name, result, (*this)(each))), ...);
        });
        return unless(n.axis == 0, n.name, result);
    }

    template <node Indices, node Source, class Extents>
    split of(const gather_node<Indices, Source, Extents>& n) const {
        const char* const op = n.range.op;
        unless(n.axis == 0, op, (*this)(n.source()));
        return common_split(op, through(op, n.map, n.source()), broadcast(op, n.indices(), n));
    }

    static split unless(bool is_along_rows, const char* op, split by) {
        if (by && is_along_rows) refuse_to_move(op, "it works along the sharded axis");
        return by;
    }

    template <node X, node Result>
    split broadcast(const char* op, const X& x, const Result& to) const {
        split by = (*this)(x);
        if (by && (rank_v<X> != rank_v<Result> || all_rows(x).end != all_rows(to).end))
            refuse_to_move(op, concatenate("the sharded shape ", shape_of(x), " is broadcast to ",
                                           shape_of(to))
                                   .c_str());
        return by;
    }

    template <int Out, int In, node Source>
    split through(const char* op, const index_map<Out, In>& map, const Source& source) const {
        const split by = (*this)(source);
        if (!by) return nullptr;
        const index_t step = row_step(map, all_rows(source).end);
        if (step == 0) refuse_to_move(op, "the sharded axis does not stay first and in order");
        return with_offsets(by, [&](index_t row) {
            return least(divide_up(most(row - map.origin[0], 0), step), map.shape[0]);
        });
    }
};

} // namespace tenfold::detail::sharding::inline TENFOLD_ABI
