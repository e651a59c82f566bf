// Takes a box of positions through reshapes and pads. It is cut wherever a digit carries or meets a
// border, so each piece comes out evenly spaced, and is one strided copy.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/cpu/runtime/positions.hpp>

#include <numeric>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// The lowest digit of a number, with its sign, and the rest. Most numbers need no division.
struct digits {
    index_t low, high;
};
inline digits split(index_t number, index_t base) {
    return magnitude(number) < base ? digits{number, 0} : digits{number % base, number / base};
}

/// The corner of a box, or the step of one of its loops.
struct unravelling {
    index_t tile;
    index_t rest;      ///< the position, less the digits that are taken
    index_t found = 0; ///< what those digits weigh

    unravelling operator*(index_t n) const { return {tile * n, rest * n, found * n}; }
    void operator+=(const unravelling& by) { tile += by.tile, rest += by.rest, found += by.found; }
};

struct position_box {
    static constexpr int most_loops = 6;
    struct loop {
        index_t count;
        unravelling step;
    };

    unravelling corner;
    int rank;
    array<loop, most_loops> loops; ///< innermost first
    index_t rotation = 0;          ///< as in a `rectangle`

    std::span<loop> all() { return {loops.begin(), loops.begin() + rank}; }

    /// Removes the first steps of a loop, and returns their box.
    position_box cut(int k, index_t count) {
        position_box head = *this;
        head.loops[k].count = count;
        loops[k].count -= count;
        corner += loops[k].step * count;
        return head;
    }

    /// Makes two loops of one, with a period that divides its length.
    void fold(int k, index_t period) {
        for (int j = rank++; j > k + 1; --j) loops[j] = loops[j - 1];
        loops[k + 1] = {loops[k].count / period, loops[k].step * period};
        loops[k].count = period;
    }
};

/// Packs the pieces of a box.
struct unraveller {
    std::byte* tile;
    const element_routines* element; ///< or null, to write the positions themselves
    const std::byte* data;
    const indirection* end = nullptr; ///< the first that is not taken
    // A lookup before that has one index for the whole box, which lies in this row of a block.
    const stream* own = nullptr;
    index_t row = 0;

    /// Goes on from digit k of an indirection.
    void run(position_box box, const indirection* d, int k = 0) const {
        for (; d != end; d = d->next, k = 0) {
            if (d->is_lookup()) {
                const stream& indices = own[-d->indices_before];
                box.corner.rest +=
                    static_cast<const index_t*>(indices.data)[row * indices.pitch] * d->stride[0];
                continue;
            }
            for (; k < d->rank; ++k)
                while (!try_digit(box, *d, k)) {
                }
            box.corner.rest = std::exchange(box.corner.found, 0) + d->offset;
            for (auto& [count, step] : box.all()) step.rest = std::exchange(step.found, 0);
        }
        copy_nest nest(box.rotation);
        for (const auto& [count, step] : box.all()) nest.add({count, step.tile, step.rest});
        const auto [at, position, _] = box.corner;
        if (element == nullptr)
            write_positions(reinterpret_cast<index_t*>(tile) + at, position, nest);
        else nest.copy(*element, tile + at * element->size, data + position * element->size);
    }

  private:
    /// Takes digit k off a box, if that keeps it even. If not, runs a part of it or folds it.
    bool try_digit(position_box& box, const indirection& d, int k) const {
        const index_t base = d.shape[k];
        const auto [digit, rest] = split(box.corner.rest, base);
        array<digits, position_box::most_loops> moves;
        index_t up = 0, down = 0, widest = 0;
        int mover = 0;
        for (int j = 0; j < box.rank; ++j) {
            auto& [low, high] = moves[j] = split(box.loops[j].step.rest, base);
            if (const index_t sign = low > 0 ? 1 : -1; magnitude(low) > base / 2)
                low -= sign * base, high += sign; // the shorter way round
            const index_t span = magnitude(low) * (box.loops[j].count - 1);
            (low > 0 ? up : down) += span;
            if (span > widest) widest = span, mover = j;
        }
        stretch here = d.around(k, digit);
        const index_t move = moves[mover].low, count = box.loops[mover].count;
        if (move == 1 && count == base && up + down == widest && digit == 0 && mover == 0 &&
            is_rotation(box, d, k)) {
            box.rotation = d.start[k];
            here = {0, 1, 0, up};
        }
        if (up <= here.above && down <= here.below) {
            box.corner.rest = rest;
            box.corner.found += here.position * d.stride[k];
            for (int j = 0; j < box.rank; ++j) {
                unravelling& step = box.loops[j].step;
                step.rest = moves[j].high;
                step.found += moves[j].low * here.slope * d.stride[k];
            }
            return true;
        }
        // Whole periods become a loop that leaves the digit alone, so they are all cut at once.
        const bool has_carried = digit - move < 0 || digit - move >= base;
        const index_t period = has_carried && widest > base ? base / std::gcd(base, move) : count;
        if (count >= 2 * period && box.rank < position_box::most_loops) {
            if (count % period == 0) box.fold(mover, period);
            else run(box.cut(mover, count - count % period), &d, k);
        } else {
            const index_t room = widest + (move > 0 ? here.above - up : here.below - down);
            run(box.cut(mover, std::clamp<index_t>(room / magnitude(move) + 1, 1, count - 1)), &d,
                k);
        }
        return false;
    }

    /// Whether whole rows may be rotated as they are packed, which shuffles short ones (3 times).
    bool is_rotation(const position_box& box, const indirection& d, int k) const {
        return element != nullptr && d.next == nullptr && d.ends == boundary::periodic &&
               d.shape[k] == d.length[k] && box.loops[0].step.tile == 1 &&
               box.loops[0].step.rest == 1 && box.loops[0].step.found == 0;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
