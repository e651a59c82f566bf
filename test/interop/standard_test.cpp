// Standard ranges, and mdspan as the CUDA Toolkit has it.
#include "support/check.hpp"

#include <algorithm>
#include <ranges>

#if __has_include(<cuda/std/mdspan>)
#include <cuda/std/mdspan>
#endif

BOOST_AUTO_TEST_SUITE(standard_library)

BOOST_AUTO_TEST_CASE(tensors_and_views_are_ranges) {
    mat<int> x{{5, 1}, {3, 8}, {4, 2}};
    const auto column = x(_, 0);
    std::ranges::sort(column);
    BOOST_TEST(std::ranges::equal(column | std::views::reverse, std::array{5, 4, 3}));
    BOOST_TEST(*std::ranges::max_element(transpose(x)) == 8);
    const std::span<const int> all = x;
    BOOST_TEST(has(ten::wrap(all.last<2>()), {2}, {5, 2}));
    static_assert(typed<decltype(ten::wrap(all.last<2>())), int, 2>);
    static_assert(!std::ranges::contiguous_range<decltype(column)>);
}

#if __has_include(<cuda/std/mdspan>)
BOOST_AUTO_TEST_CASE(mdspan_keeps_its_layout_and_its_static_extents) {
    namespace cs = cuda::std;
    using extents = cs::extents<int, cs::dynamic_extent, 2>;
    int values[] = {0, 1, 2, 3, 4, 5};
    const cs::mdspan<const int, extents> right(values, 3);
    static_assert(std::same_as<decltype(ten::wrap(right)), ten::view<const int, dyn, 2>>);
    BOOST_TEST(has(ten::wrap(right), {3, 2}, {0, 1, 2, 3, 4, 5}));
    BOOST_TEST(has(ten::wrap(cs::mdspan<int, extents, cs::layout_left>(values, 3)), {3, 2},
                   {0, 3, 1, 4, 2, 5}));
    const cs::layout_stride::mapping<extents> gaps(extents(2), cs::array{1, 4});
    BOOST_TEST(has(ten::wrap(cs::mdspan(&values[0], gaps)), {2, 2}, {0, 4, 1, 5}));
    BOOST_TEST(has(ten::wrap(cs::mdspan<int, cs::extents<int>>(&values[4])), {}, {4}));
    BOOST_TEST(has(ten::wrap(cs::mdspan<int, extents>()), {0, 2}, {}));
}
#endif

BOOST_AUTO_TEST_SUITE_END()
