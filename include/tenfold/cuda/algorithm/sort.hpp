// The device's part of sort, argsort and topk: a radix sort of keys that an expression gives.
#pragma once

#include <tenfold/algorithm/sort.hpp>
#include <tenfold/cuda/policy.hpp>
#include <tenfold/ops/bitwise.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// The order of `sort_key`, in an unsigned integer.
struct radix_key_fn : elementwise_op {
    static constexpr const char* name = "sort";
    template <class T> TENFOLD_HD auto operator()(const T& x) const {
        using key = std::make_unsigned_t<signed_of_size<sizeof(T)>>;
        constexpr key sign = std::is_signed_v<computed_t<T>> ? key{1} << (8 * sizeof(T) - 1) : 0;
        return static_cast<key>(static_cast<key>(sort_key(x)) ^ sign);
    }
};

/// Sorts short lines, for which a radix sort would spend a block each: an element's place is the
/// number of those that precede it.
template <std::unsigned_integral Key> struct place_by_counting {
    const Key* keys;
    Key* sorted_keys;
    index_t* order;
    radix length;

    TENFOLD_DEVICE void operator()(index_t k) const {
        index_t line = k;
        const auto own = static_cast<int>(length.take_digit(line));
        const index_t first = k - own;
        const Key key = keys[k];
        int place = 0;
        for (int other = 0; other < static_cast<int>(length.base()); ++other)
            place += keys[first + other] < key || (keys[first + other] == key && other < own);
        sorted_keys[first + place] = key;
        order[first + place] = own;
    }
};

/// The keys of some lines in order, and where in its line each came from.
template <std::unsigned_integral Key, device_runtime Runtime> struct sorted_lines {
    temporary<Key, Runtime> keys;
    temporary<index_t, Runtime> order;
    /// Under these, the lines along the axis are adjacent.
    template <index_t Rank>
    static dims<Rank> strides_for(const array<index_t, Rank>& shape, int axis) {
        auto strides = row_major_strides(with_extent(shape, axis, 1));
        for (index_t& stride : strides) stride *= extent_along(shape, axis);
        return with_extent(strides, axis, 1);
    }

    template <expression X>
    sorted_lines(const policy<Runtime>& on, const X& x, int axis, int bits)
        : keys(on.runtime, x.size()), order(on.runtime, x.size()) {
        const auto shape = shape_of(x), strides = strides_for(shape, axis);
        const index_t length = extent_along(shape, axis);
        const temporary<Key, Runtime> given(on.runtime, x.size());
        tenfold::assign(on, given.view(shape, strides), x);
        if (length <= longest_counted_line) {
            const for_each_kernel<place_by_counting<Key>> each{
                {given.data(), keys.data(), order.data(), radix(length)}, x.size()};
            on.runtime.launch(each.size(), each);
            return;
        }
        const temporary<index_t, Runtime> positions(on.runtime, x.size());
        tenfold::assign(on, positions.view(dims<2>{x.size() / length, length}),
                        index_node(extents<dyn>(dims<1>{length}), {1}));
        on.runtime.sort(given.data(), keys.data(), positions.data(), order.data(),
                        x.size() / length, length, bits);
    }
};

template <device_runtime Runtime, stored X, stored Values, stored Indices>
void order_lines(by_policy, const policy<Runtime>& on, const X& x, int axis, bool largest_first,
                 Values& values, Indices& indices) {
    static_assert(arithmetic<value_t<X>>,
                  "tenfold: only bools, integers and floats can be sorted on the device");
    const auto keys = make_map(radix_key_fn{}, hold(x));
    using key = value_t<decltype(keys)>;
    // Inverted keys reverse the order, and leave ties as they are.
    const sorted_lines<key, Runtime> lines(
        on, tenfold::bitwise_xor(keys, largest_first ? simd::highest<key> : key{0}), axis,
        8 * sizeof(key));
    tenfold::assign(on, indices,
                    lines.order.view(shape_of(indices), lines.strides_for(shape_of(x), axis)));
    tenfold::assign(on, values, tenfold::take_along_axis(x, indices, axis));
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
