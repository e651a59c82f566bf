// Packs the layouts that shuffles in registers can. They depend on the element's size alone.
#pragma once

#include <tenfold/cpu/elements.hpp>
#include <tenfold/cpu/tuning.hpp>
#include <tenfold/simd/simd.hpp>

#include <algorithm>
#include <cstring>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

#ifdef TENFOLD_HAS_SIMD

/// Small elements do not cross the halves of a wide register cheaply.
template <simd::lane_type Bits>
using crossing_mover = simd::mover<Bits, sizeof(Bits) < 4 ? 16 : simd::register_bytes>;

/// Packs a rectangle whose columns are contiguous. Returns the number of columns done.
template <simd::lane_type Bits>
index_t pack_transposed(Bits* to, const Bits* from, const rectangle& area) {
    using mover = crossing_mover<Bits>;
    constexpr index_t lanes = mover::lanes;
    const index_t rows = area.rows, columns = area.columns, step = area.step,
                  tile_pitch = area.tile_pitch;
    index_t c = 0;
    const auto deinterleave = [&]<int Count>() TENFOLD_ALWAYS_INLINE {
        for (; c + lanes <= columns; c += lanes)
            mover::template deinterleave<Count>(to + c, tile_pitch, from + c * Count);
    };
    if (rows == step && rows == 2) {
        deinterleave.template operator()<2>();
    } else if (rows == step && rows == 3) {
        deinterleave.template operator()<3>();
    } else if (rows == step && rows == 4) {
        deinterleave.template operator()<4>();
    } else if (rows >= lanes && columns >= lanes) {
        // The last squares step back to fit, and so repeat some of the work.
        for (; c < columns; c += lanes) {
            const index_t left = least(c, columns - lanes);
            for (index_t r = 0; r < rows; r += lanes) {
                const index_t top = least(r, rows - lanes);
                mover::transpose(to + top * tile_pitch + left, tile_pitch, from + left * step + top,
                                 step, lanes);
            }
        }
    } else if (rows < lanes && step >= rows) {
        // A short column is loaded with what follows it, so the last few are left to the caller (3
        // times).
        for (const index_t safe = columns - divide_up(lanes, step); c + lanes <= safe; c += lanes)
            mover::transpose(to + c, tile_pitch, from + c * step, step, rows);
    }
    return least(c, columns);
}

template <std::size_t Size>
[[gnu::noinline]] index_t interleave_shuffled(void* tile, const column_list& starts, index_t rows,
                                              index_t columns) {
    auto* const to = static_cast<simd::bits_of_size<Size>*>(tile);
    const column_list from = starts; // which no store can change
    using mover = crossing_mover<simd::bits_of_size<Size>>;
    const auto interleave = [&]<int Count>() TENFOLD_ALWAYS_INLINE {
        index_t r = 0;
        for (; r + mover::lanes <= rows; r += mover::lanes)
            mover::template interleave<Count>(to + r * Count, from.begin(), r);
        return r;
    };
    return columns == 2   ? interleave.template operator()<2>()
           : columns == 3 ? interleave.template operator()<3>()
                          : interleave.template operator()<4>();
}

/// Packs rows of one value each, and returns how many. What overruns a short row is overwritten by
/// the next (1.8 times).
template <simd::lane_type Bits> index_t pack_repeated(Bits* to, const Bits* from, rectangle area) {
    using mover = simd::mover<Bits>;
    const index_t last = most(area.columns - mover::lanes, 0);
    if (area.columns < mover::lanes) {
        if (area.tile_pitch != area.columns) return 0;
        area.rows = most(area.rows - int{mover::lanes - 1} / static_cast<int>(area.columns), 0);
    }
    const auto fill = [&](auto middle) {
        for (index_t r = 0; r < area.rows; ++r, to += area.tile_pitch) {
            auto value = mover::repeat(from + r * area.pitch);
            mover::store(to, value);
            middle(value);
            mover::store(to + last, value);
        }
    };
    if (last <= mover::lanes) fill([](auto) {});
    else
        fill([&](auto value) {
            for (index_t c = mover::lanes; c < last; c += mover::lanes) mover::store(to + c, value);
        });
    return area.rows;
}

/// Packs rows that are contiguous, reversed or of every other element, and fill a register.
template <int Bytes, simd::lane_type Bits>
index_t pack_rows(Bits* to, const Bits* from, const rectangle& area) {
    using mover = simd::mover<Bits, Bytes>;
    const auto each_register =
        [=, rows = area.rows, pitch = area.pitch, tile_pitch = area.tile_pitch,
         last = area.columns - mover::lanes](auto load) TENFOLD_ALWAYS_INLINE {
            for (index_t r = 0; r < rows; ++r) {
                for (index_t c = 0; c < last; c += mover::lanes)
                    mover::store(to + r * tile_pitch + c, load(from + r * pitch, c, false));
                mover::store(to + r * tile_pitch + last,
                             load(from + r * pitch, last, true)); // steps back to fit
            }
            return last + mover::lanes;
        };
    if (area.step == 1)
        return each_register([](const Bits* row, index_t c, bool) { return mover::load(row + c); });
    if (area.step == 2)
        return each_register([](const Bits* row, index_t c, bool ends_row) {
            return mover::load_every_other(row + 2 * c, ends_row);
        });
    if (area.step == -1)
        return each_register(
            [](const Bits* row, index_t c, bool) { return mover::load_reversed(row - c); });
    return 0;
}

/// Packs rows of every third or fourth element, such as one coordinate of many points (1.8 times).
/// Returns the number of columns done: never the last, whose group need not be whole.
template <simd::lane_type Bits> index_t pack_firsts(Bits* to, const Bits* from, rectangle area) {
    using mover = simd::mover<Bits>;
    const index_t last = area.columns - 1 - mover::lanes;
    for (index_t r = 0; r < area.rows; ++r, to += area.tile_pitch, from += area.pitch)
        for (index_t c = 0; c < last + mover::lanes; c += mover::lanes) {
            const index_t at = least(c, last); // steps back to fit
            mover::store(to + at, area.step == 3 ? mover::template load_column<3>(from + 3 * at)
                                                 : mover::template load_column<4>(from + 4 * at));
        }
    return last + mover::lanes;
}

/// Packs what shuffles of whole elements can.
template <simd::lane_type Bits>
corner pack_with_shuffles(Bits* to, const Bits* from, const rectangle& area) {
    const index_t bytes = area.columns * index_t{sizeof(Bits)};
    if (area.rotation != 0) return {};
    if (area.pitch == 1 && area.tile_pitch == area.columns && area.columns > 1 &&
        area.columns <= 4) {
        column_list starts{};
        for (index_t c = 0; c < area.columns; ++c) starts[c] = from + c * area.step;
        return {.top = interleave_shuffled<sizeof(Bits)>(to, starts, area.rows, area.columns)};
    }
    if (area.step == 0) return {.top = pack_repeated(to, from, area)};
    if (area.step != 1 && area.pitch == 1 && area.rows > 1 &&
        area.columns >= crossing_mover<Bits>::lanes)
        return {.left = pack_transposed(to, from, area)};
    if constexpr (sizeof(Bits) >= 4) // byte patterns take the smaller ones
        if ((area.step == 3 || area.step == 4) && bytes >= 4 * simd::register_bytes)
            return {.left = pack_firsts(to, from, area)};
    if (bytes < simd::register_bytes)
        return {.left = bytes < 16 ? 0 : pack_rows<16>(to, from, area)};
    return {.left = pack_rows<simd::register_bytes>(to, from, area)};
}

/// A step that packs as many short rows as fit 16 bytes, whatever their elements and order. It
/// picks them from a few windows of 16 bytes each.
class byte_pattern {
  public:
    [[gnu::noinline]] byte_pattern(const rectangle& area, index_t size)
        : rows_(width / (area.columns * size)), advance_(rows_ * area.pitch * size),
          filled_(rows_ * area.columns * size) {
        // Mirrored if the rows go down, so that a window never reaches behind the first.
        const index_t sign = advance_ < 0 ? -1 : 1;
        array<index_t, width> source;
        index_t* next = source.begin();
        for (index_t r = 0; r < rows_; ++r)
            for (index_t c = 0, at = area.rotation; c < area.columns;
                 ++c, at = at + 1 == area.columns ? 0 : at + 1)
                for (index_t k = 0; k < size; ++k)
                    *next++ = sign * ((r * area.pitch + at * area.step) * size + k);
        const index_t last_row =
            *std::max_element(source.begin(), source.begin() + area.columns * size);
        const index_t room = last_row + (area.rows - 1) * magnitude(area.pitch) * size + 1;

        index_t start = 0;
        for (; (start = *std::min_element(source.begin(), next)) != taken; ++windows_) {
            if (windows_ == most_windows) return;
            starts_[windows_] = sign > 0 ? start : -start - (width - 1);
            picks_[windows_] = ~simd::byte_window{};
            for (int k = 0; k < filled_; ++k)
                if (source[k] < start + width)
                    picks_[windows_][k] = static_cast<std::uint8_t>(
                        sign * std::exchange(source[k], taken) - starts_[windows_]);
            reach_ = start + width;
        }
        // No load goes past the last row in memory, and no store past that in the tile.
        if (const index_t bytes = area.rows * area.columns * size;
            2 * rows_ * area.columns >= 3 * windows_ && room >= reach_ && bytes >= width)
            steps_ = least((room - reach_) / magnitude(advance_), (bytes - width) / filled_) + 1;
    }

    static bool may_suit(const rectangle& area, index_t size) {
        return simd::can_pick_bytes && area.columns * size <= width && area.rows >= few_elements &&
               area.pitch != 0;
    }

    /// Those that `run` packs: none if moving single elements is as quick.
    index_t rows() const { return steps_ * rows_; }

    [[gnu::noinline]] void run(void* to, const void* from) const {
        const auto loop = [&, self = *this]<int... W>(std::integer_sequence<int, W...>) {
            auto* const out = static_cast<std::byte*>(to);
            const auto* const in = static_cast<const std::byte*>(from);
            for (index_t k = 0; k < self.steps_; ++k) {
                const auto picked =
                    (simd::pick_bytes(in + k * self.advance_ + self.starts_[W], self.picks_[W]) |
                     ...);
                std::memcpy(out + k * self.filled_, &picked, width);
            }
        };
        if (windows_ == 1) loop(std::make_integer_sequence<int, 1>{});
        else if (windows_ == 2) loop(std::make_integer_sequence<int, 2>{});
        else if (windows_ == 3) loop(std::make_integer_sequence<int, 3>{});
        else loop(std::make_integer_sequence<int, most_windows>{});
    }

  private:
    static constexpr int width = sizeof(simd::byte_window), most_windows = 4;
    static constexpr index_t taken = INT64_MAX;

    index_t rows_, advance_, filled_; ///< of a step; the last two in bytes
    index_t steps_ = 0, reach_ = 0;
    int windows_ = 0;
    array<index_t, most_windows> starts_{};
    simd::byte_window picks_[most_windows]{};
};

/// Packs what byte patterns can: short rows (7 times), or long ones of small elements (4.6).
inline corner pack_with_patterns(void* tile, const void* memory, const rectangle& area,
                                 index_t size) {
    auto* const to = static_cast<std::byte*>(tile);
    const auto* const from = static_cast<const std::byte*>(memory);
    if (area.tile_pitch == area.columns && byte_pattern::may_suit(area, size)) {
        const byte_pattern rows(area, size);
        rows.run(to, from);
        return {.top = rows.rows()};
    }
    const rectangle row{area.columns, 1, area.step, 0, 1};
    if (size > 2 || area.rotation != 0 || !byte_pattern::may_suit(row, size)) return {};
    const byte_pattern columns(row, size);
    for (index_t r = 0; r < area.rows; ++r)
        columns.run(to + r * area.tile_pitch * size, from + r * area.pitch * size);
    return {.left = columns.rows()};
}

template <std::size_t Size>
corner pack_shuffled(void* tile, const void* memory, const rectangle& area) {
    using bits = simd::bits_of_size<Size>;
    const corner rest =
        pack_with_shuffles(static_cast<bits*>(tile), static_cast<const bits*>(memory), area);
    return rest.top + rest.left > 0 ? rest : pack_with_patterns(tile, memory, area, Size);
}

#endif

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
