// shard and gather: from each process's rows to one tensor, and back to a whole one on each.
#pragma once

#include <tenfold/mpi/localize.hpp>
#include <tenfold/mpi/policy.hpp>

/// @page mpi

namespace tenfold {
namespace detail::sharding::inline TENFOLD_ABI {

template <index_t Rank>
split split_for(collective_call& call, const std::shared_ptr<const communicator>& group,
                const array<index_t, Rank>& shape, index_t element_size) {
    const auto shapes = call.from_each(shape);
    partition result{group, {0}};
    for (const auto& other : shapes) {
        if (with_extent(other, 0, 0) != with_extent(shapes[0], 0, 0))
            fail<shape_error>("mpi::shard: shapes ", shapes[0], " on process 0 and ", other,
                              " on process ", result.offsets.size() - 1, " differ after axis 0");
        if (other[0] > INT64_MAX - result.offsets.back())
            fail<shape_error>("mpi::shard: the number of rows overflows 64 bits");
        result.offsets.push_back(result.offsets.back() + other[0]);
    }
    check_shape("mpi::shard", with_extent(shape, 0, result.offsets.back()), element_size);
    return std::make_shared<const partition>(std::move(result));
}

/// The mpi::tensor that has these rows here. It takes over a temporary tensor.
template <class Extents, stored Rows>
auto joined(const Extents& whole, const split& by, Rows&& rows) {
    const auto over = [&](auto& elements, std::shared_ptr<const void> owner) {
        using element = std::remove_pointer_t<decltype(data_of(elements))>;
        return typename with_extents<mpi::tensor, element, Extents>::type(
            whole, {data_of(elements), strides_of(elements), by, std::move(owner)});
    };
    if constexpr (borrowed<Rows>) {
        return over(rows, nullptr);
    } else {
        const auto kept = std::make_shared<std::remove_cvref_t<Rows>>(std::forward<Rows>(rows));
        return over(*kept, kept);
    }
}

} // namespace detail::sharding::inline TENFOLD_ABI

namespace mpi::inline TENFOLD_ABI {

/// An `mpi::tensor` of the processes' rows, in the order of their ranks. No element is sent. It
/// refers to a named tensor or a view, and owns a temporary, or the value of a formula.
/// @throws shape_error if the shapes differ after axis 0.
template <detail::host_policy Local, expression X>
auto shard(const policy<Local>& world, X&& rows) {
    static_assert(detail::rank_v<X> > 0, "tenfold: rank 0 has no rows to shard; use x(newaxis)");
    static_assert(detail::is_true<std::same_as<
                      typename detail::joint_memory<detail::memory_t<X>, detail::host_memory>::type,
                      detail::host_memory>>,
                  "tenfold: shard takes this process's rows, as an ordinary tensor");
    namespace sharding = detail::sharding;
    return sharding::collective_call::run(
        "mpi::shard", *world.group, [&](sharding::collective_call& call) {
            const auto by = sharding::split_for(call, world.group, detail::shape_of(rows),
                                                sizeof(detail::value_t<X>));
            const auto whole = sharding::extents_for_rows(rows, {0, by->offsets.back()});
            if constexpr (detail::stored<X>)
                return sharding::joined(whole, by, std::forward<X>(rows));
            else return sharding::joined(whole, by, tenfold::eval(world.local, rows));
        });
}

/// The value of x as an ordinary tensor, on every process.
/// @like collective
template <detail::host_policy Local, expression X>
auto gather(const policy<Local>& world, const X& x) {
    using T = detail::value_t<X>;
    static_assert(detail::is_true<std::is_trivially_copyable_v<T>>,
                  "tenfold: only trivially copyable numbers can be sent between processes");
    namespace sharding = detail::sharding;
    return sharding::collective_call::run(
        "mpi::gather", *world.group, [&](sharding::collective_call& call) {
            const auto tree = detail::hold(x);
            sharding::localizer localize(call, world.local);
            const sharding::split by = localize.split_of(tree);
            const sharding::row_range own = sharding::own_rows(x, by);
            const index_t columns = x.empty() ? 0 : x.size() / sharding::all_rows(x).end;

            detail::result_under_t<Local, X> result(detail::uninitialized_t{},
                                                    detail::extents_of(x));
            auto rows = detail::dense_view<detail::host_memory>(result.data() + own.begin * columns,
                                                                sharding::extents_for_rows(x, own));
            localize.write(rows, tree);
            if (by && columns > 0)
                call.share_rows(result.data(), columns * index_t{sizeof(T)}, by->offsets);
            return result;
        });
}

} // namespace mpi::inline TENFOLD_ABI
} // namespace tenfold
