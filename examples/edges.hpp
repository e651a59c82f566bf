// An edge detector as one formula. No step is stored: each tile computes what it needs of them all.
#pragma once

#include <tenfold/tenfold.hpp>

/// 255 on the edges that are steeper than `threshold`, and 0 elsewhere. Each side loses 3 pixels.
auto edges_of(const tenfold::expression auto& x, float threshold) {
    using namespace tenfold::placeholders;
    const slice back(_, -2), here(1, -1), forth(2, _);

    const auto rows = x(_, back) + 2 * x(_, here) + x(_, forth);
    const auto smooth = (rows(back) + 2 * rows(here) + rows(forth)) * 0.0625F;

    const auto dx = smooth(here, forth) - smooth(here, back);
    const auto dy = smooth(forth, here) - smooth(back, here);
    const auto steepness = dx * dx + dy * dy;

    // An edge is thinned to the pixels that beat both neighbours across it.
    const auto rival = where(abs(dx(here, here)) > abs(dy(here, here)),
                             maximum(steepness(here, back), steepness(here, forth)),
                             maximum(steepness(back, here), steepness(forth, here)));
    const auto bar = maximum(rival, threshold * threshold);
    return tenfold::cast<std::uint8_t>(where(steepness(here, here) >= bar, 255.F, 0.F));
}
