// Rewrites a sharded expression as an ordinary one for some of its rows. Reductions and scans that
// cross processes run on the way, and their results become operands. All the rest still fuses.
#pragma once

#include <tenfold/mpi/reduce.hpp>
#include <tenfold/mpi/results.hpp>
#include <tenfold/mpi/scan.hpp>
#include <tenfold/mpi/splits.hpp>

namespace tenfold::detail::sharding::inline TENFOLD_ABI {

/// The given rows of elements in memory, which start at row `held`.
template <class T, expression Whole>
auto rows_in_memory(const T* first, const dims<rank_v<Whole>>& strides, index_t held,
                    const Whole& whole, row_range rows) {
    const auto extents = extents_for_rows(whole, rows);
    const index_t offset = product(extents.shape()) == 0 ? 0 : (rows.begin - held) * strides[0];
    return operand_node<const T, rows_extents<extents_t<Whole>>, host_memory>(first + offset,
                                                                              extents, strides);
}

/// The given rows of an ordinary expression.
template <node X> auto sliced(const X& x, row_range rows) {
    if constexpr (rank_v<X> == 0) {
        return x;
    } else if constexpr (X::tag == node_kind::operand) {
        return rows_in_memory(x.elements().first, x.elements().strides, 0, x, rows);
    } else {
        index_map<rank_v<X>, rank_v<X>> map{with_extent(shape_of(x), 0, rows.count())};
        for (int k = 0; k < rank_v<X>; ++k) map.step[k][k] = 1;
        map.origin[0] = rows.count() == 0 ? 0 : rows.begin;
        return reindex_node<X, rows_extents<extents_t<X>>>(X(x), map);
    }
}

/// One of two operands, chosen when the expression is built.
struct either_fn : on_complex_packs<> {
    static constexpr const char* name = "either";
    bool takes_first;

    template <class P> TENFOLD_FUSED P operator()(const P& a, const P& b) const {
        return takes_first ? a : b;
    }
    friend bool operator==(either_fn a, either_fn b) { return a.takes_first == b.takes_first; }
};

/// Every process must visit the same nodes in the same order, whatever rows it wants. So operands
/// are localised inside braces, which fix the order.
template <execution_policy Local> class localizer {
  public:
    const split_finder split_of;

    localizer(collective_call& call, const Local& local)
        : split_of(call.group), call_(call), local_(local) {}

    /// If x is split, the rows must be this process's, or none. The result refers to x.
    template <node X> auto operator()(const X& x, row_range rows) {
        if constexpr (sharded<X>) return part(x, rows);
        else return sliced(x, rows);
    }

    /// Writes this process's rows of x.
    template <stored Rows, node X> void write(Rows& destination, const X& x) {
        const split by = split_of(x);
        if constexpr (X::tag == node_kind::scan) scan(destination, scan_of(x, own_rows(x, by)), by);
        else tenfold::assign(local_, destination, (*this)(x, own_rows(x, by)));
    }

  private:
    collective_call& call_;
    const Local& local_;
    stored_results results_;

    template <class T, class Extents> auto part(const shard_node<T, Extents>& n, row_range rows) {
        return rows_in_memory(n.held.first, n.held.strides, own_rows(n, n.held.by).begin, n, rows);
    }

    template <node X, node Result> auto broadcast(const X& x, const Result& to, row_range rows) {
        if constexpr (rank_v<X> < rank_v<Result> && !sharded<X>) return x;
        else
            return (*this)(x, rank_v<X> == rank_v<Result> && all_rows(x).end == all_rows(to).end
                                  ? rows
                                  : all_rows(x));
    }

    template <class Key, node... Children>
    auto part(const basic_map_node<Key, Children...>& n, row_range rows) {
        return n.children.unpack([&](const auto&... each) {
            return basic_map_node<Key, decltype(broadcast(each, n, rows))...>{
                n.function, broadcast(each, n, rows)...};
        });
    }

    template <class Key, node Child, class Extents, axis_set Axes>
    auto part(const basic_reduce_node<Key, Child, Extents, Axes>& n, row_range rows) {
        const auto within = [&]<node N>(const N& from, row_range some) {
            auto child = (*this)(from.child, some);
            return basic_reduce_node<Key, decltype(child), rows_extents<Extents>, Axes>(
                n.name, n.reducer, std::move(child), n.axes());
        };
        if constexpr (rank_v<Child> == 0 || (Axes != dynamic_axes && !contains(Axes, 0))) {
            return within(n, rows);
        } else if constexpr (Axes != dynamic_axes || Extents::rank == 0) {
            return across(n, rows);
        } else {
            // The type must serve either case, or a chain would need a kernel for each combination.
            // The unused side is a constant, or a reduction of no rows.
            const bool crosses = contains(n.axes(), 0);
            static const value_t<decltype(n)> blank{};
            auto crossing =
                crosses ? across(n, all_rows(n)) : rows_in_memory(&blank, {}, 0, n, rows);
            return sliced(make_map(either_fn{{}, crosses}, std::move(crossing),
                                   within(n, crosses ? row_range{} : rows)),
                          crosses ? rows : row_range{0, rows.count()});
        }
    }

    template <node N> auto across(const N& n, row_range rows) {
        const split by = split_of(n.child);
        const auto* const result = results_.of(
            call_, n, by != nullptr,
            [&] { return states_of(n, (*this)(n.child, own_rows(n.child, by))); },
            [&](const auto& states) { return merged(call_, local_, n, states, by); });
        return rows_in_memory(result, row_major_strides(shape_of(n)), 0, n, rows);
    }

    template <class Key, node Child, int Part>
    auto scan_of(const basic_scan_node<Key, Child, Part>& n, row_range rows) {
        auto child = (*this)(n.child, rows);
        return basic_scan_node<Key, decltype(child), Part>(n.name, n.scanner, std::move(child),
                                                           n.along);
    }

    template <stored Rows, node Scan>
    void scan(Rows& destination, const Scan& own, const split& by) {
        if constexpr (rank_v<Scan> > 0)
            if (by && contains(own.along, 0))
                return scan_across(call_, local_, destination, own, *by);
        tenfold::assign(local_, destination, own);
    }

    template <class Key, node Child, int Part>
    auto part(const basic_scan_node<Key, Child, Part>& n, row_range rows) {
        const split by = split_of(n);
        const row_range own = own_rows(n, by);
        const auto extents = extents_for_rows(n, own);
        const auto* const result = results_.of(
            call_, n, by != nullptr, [&] { return scan_of(n, own); },
            [&](const auto& work) {
                auto elements = tenfold::empty<value_t<decltype(n)>>(work.size());
                auto shaped = dense_view<host_memory>(elements.data(), extents);
                scan(shaped, work, by);
                return elements;
            });
        return rows_in_memory(result, extents.strides(), own.begin, n, rows);
    }

    /// Narrows a map to some rows of its result, and gives the rows of the source that it then
    /// reads.
    template <int Out, int In, node Source>
    auto source_for(index_map<Out, In>& map, const Source& source, row_range rows) {
        row_range read = all_rows(source);
        if constexpr (Out > 0) {
            const index_t step = row_step(map, read.end);
            map.shape[0] = rows.count();
            for (int k = 0; k < In; ++k)
                map.origin[k] = rows.count() == 0 ? 0 : map.origin[k] + rows.begin * map.step[0][k];
            if (split_of(source)) {
                read.begin = std::exchange(map.origin[0], 0);
                read.end = read.begin + most((rows.count() - 1) * step + 1, 0);
            }
        }
        return (*this)(source, read);
    }

    template <node Child, class Extents>
    auto part(const reindex_node<Child, Extents>& n, row_range rows) {
        auto map = n.map;
        auto child = source_for(map, n.child, rows);
        return reindex_node<decltype(child), rows_extents<Extents>>(std::move(child), map);
    }

    template <node Indices, node Source, class Extents>
    auto part(const gather_node<Indices, Source, Extents>& n, row_range rows) {
        auto map = n.map;
        auto source = source_for(map, n.source(), rows);
        auto indices = broadcast(n.indices(), n, rows);
        return gather_node<decltype(indices), decltype(source), rows_extents<Extents>>(
            std::move(indices), std::move(source), map, n.axis, n.range);
    }

    // These may mix the rows of a whole operand, so they are built on all that this process has.

    template <node N, node Own> auto out_of(const N& n, const Own& own, row_range rows) {
        const index_t begin = own_rows(n, split_of(n)).begin;
        return sliced(own, {rows.begin - begin, rows.end - begin});
    }

    template <node Child, class Extents>
    auto part(const reshape_node<Child, Extents>& n, row_range rows) {
        auto child = (*this)(n.child, own_rows(n.child, split_of(n.child)));
        return out_of(n,
                      reshape_node<decltype(child), rows_extents<Extents>>(
                          std::move(child), extents_for_rows(n, own_rows(n, split_of(n)))),
                      rows);
    }

    template <node Child, class Extents>
    auto part(const pad_node<Child, Extents>& n, row_range rows) {
        auto child = (*this)(n.child, own_rows(n.child, split_of(n.child)));
        return out_of(n,
                      pad_node<decltype(child), rows_extents<Extents>>(
                          n.name, std::move(child), extents_for_rows(n, own_rows(n, split_of(n))),
                          n.start, n.ends),
                      rows);
    }

    template <class T, class Extents, node... Pieces>
    auto part(const join_node<T, Extents, Pieces...>& n, row_range rows) {
        const bool is_stacked = n.axis == 0; // and so whole
        return n.children.unpack([&](const auto&... each) {
            return sliced(
                join_node<T, rows_extents<Extents>, decltype((*this)(each, rows))...>{
                    n.name, extents_for_rows(n, is_stacked ? all_rows(n) : rows), n.axis,
                    (*this)(each, is_stacked ? all_rows(each) : rows)...},
                is_stacked ? rows : row_range{0, rows.count()});
        });
    }
};

} // namespace tenfold::detail::sharding::inline TENFOLD_ABI
