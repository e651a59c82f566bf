// A loop specialised for each workload. These take the liberties that a library may not: no tails,
// strides, overlap or NaN, reciprocals for division, and float where tenfold carries double.
#include "loops.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>

using namespace bench;

constexpr const char* contestant = "loops";

static float* scratch() {
    alignas(64) static float values[1 << 14];
    return values;
}

/// Three values, repeated over three batches.
static std::array<batch, 3> repeated(auto value) {
    for (int i = 0; i < 3 * lanes; ++i) scratch()[i] = value(i % 3);
    return {load(scratch()), load(scratch() + lanes), load(scratch() + 2 * lanes)};
}

static void fill_triples(const job& j, auto f) {
    with_memory(j, [&, y = j.y, count = 3 * j.rows](auto mem) {
        for (index_t i = 0; i < count; i += 3 * lanes)
            unroll<3>([&](int k) {
                mem.put(y + i + k * lanes, f(i + k * lanes, static_cast<std::size_t>(k)));
            });
    });
}

/// to[c] = the sum of x[r, c], eight rows at a time.
[[gnu::flatten]] static void sum_rows(const float* x, float* to, index_t rows, index_t columns) {
    for (index_t r = 0; r < rows; r += 8)
        memory<false>::fill(to, columns, [=](index_t c) {
            const auto at = [=](index_t k) { return load(x + (r + k) * columns + c); };
            const batch s =
                ((at(0) + at(1)) + (at(2) + at(3))) + ((at(4) + at(5)) + (at(6) + at(7)));
            return r == 0 ? s : s + load(to + c);
        });
}

ENTRY(axpby) {
    fill(j, j.rows, [a = j.a, b = j.b](index_t i) { return 2 * load(a + i) + 3 * load(b + i); });
}
ENTRY(gelu) { // (1 + tanh(u)) / 2 = 1 / (1 + exp(-2u))
    fill(j, j.rows, [a = j.a](index_t i) {
        const batch x = load(a + i);
        return x / (1 + bounded_exp(x * (x * x * (-2 * gelu_k * gelu_c) - 2 * gelu_k)));
    });
}
ENTRY(silu) {
    fill(j, j.rows, [a = j.a](index_t i) { return load(a + i) / (1 + bounded_exp(-load(a + i))); });
}
ENTRY(where) {
    fill(j, j.rows, [p = j.a, q = j.b](index_t i) {
        const batch a = load(p + i), b = load(q + i);
        return select(a > b, a * b, a + b);
    });
}
ENTRY(image_norm) {
    const auto scale = repeated([&](int c) { return 1 / (255 * j.positive[c]); });
    const auto shift = repeated([&](int c) { return -j.c[c] / j.positive[c]; });
    fill_triples(j, [=, bytes = j.bytes](index_t i, std::size_t k) {
        alignas(64) std::int32_t wide[lanes];
        std::copy_n(bytes + i, lanes, wide);
        return fma(xsimd::to_float(xsimd::load_aligned(wide)), scale[k], shift[k]);
    });
}

ENTRY(bias_add) {
    each_row(j, [j](auto mem, index_t r, const float* x) {
        mem.fill(j.y + r * j.columns, j.columns,
                 [=](index_t i) { return load(x + i) + load(j.b + i); });
    });
}
ENTRY(row_scale) {
    each_row(j, [j](auto mem, index_t r, const float* x) {
        mem.fill(j.y + r * j.columns, j.columns,
                 [=, scale = j.b[r]](index_t i) { return load(x + i) * scale; });
    });
}
ENTRY(scale_n3) {
    const auto scale = repeated([&](int c) { return j.b[c]; });
    fill_triples(j, [=, a = j.a](index_t i, std::size_t k) { return load(a + i) * scale[k]; });
}
/// Through a padded tile, so that all three move in long runs.
template <index_t Height, index_t Width> static void add_transposed(const job& j) {
    constexpr index_t pitch = Width + 16;
    alignas(64) static float tile[Height * pitch];
    with_memory(j, [j, height = std::min(j.rows, Height),
                    width = std::min(j.columns, Width)](auto mem) {
        for (index_t top = 0; top < j.rows; top += height) {
            for (index_t left = 0; left < j.columns; left += width) {
                for (index_t c = 0; c < width; c += lanes) {
                    for (index_t r = 0; r < height; r += lanes) {
                        batch square[lanes];
                        const float* from = j.b + (left + c) * j.rows + top + r;
                        unroll<lanes>([&](int k) {
                            square[k] = load(from + k * j.rows);
                            mem.prefetch(from + (k + lanes) * j.rows);
                        });
                        xsimd::transpose(square, square + lanes);
                        unroll<lanes>(
                            [&](int k) { square[k].store_aligned(tile + (r + k) * pitch + c); });
                    }
                }
                for (index_t r = 0, at = top * j.columns + left; r < height; ++r, at += j.columns)
                    mem.fill(j.y + at, width, [=](index_t c) {
                        mem.prefetch(j.a + at + 2 * j.columns + c);
                        return load(j.a + at + c) + load(tile + r * pitch + c);
                    });
            }
        }
    });
}
ENTRY(add_transposed) { add_transposed<16, 256>(j); }
ENTRY(add_transposed) { add_transposed<128, 512>(j); }
ENTRY(add_transposed) { add_transposed<512, 1024>(j); }

constexpr bool is_even(index_t k) { return k % 2 == 0; }
constexpr auto even_lane(index_t k) {
    return static_cast<std::uint32_t>(2 * k % lanes + 2 * k / lanes);
}
ENTRY(strided) {
    fill(j, j.rows * j.columns / 2, [a = j.a](index_t i) {
        return 2 * permute<even_lane>(blend<is_even>(load(a + 2 * i),
                                                     batch::load_unaligned(a + 2 * i + lanes - 1)));
    });
}

ENTRY(sum_all) {
    *j.y = long_sum(j.rows, [x = j.a](batch s, index_t i) { return s + load(x + i); });
}
ENTRY(sum_all) { // one core reads four distant streams from DRAM faster than one
    *j.y = long_sum(j.rows / 4, [x = j.a, apart = j.rows / 4](batch s, index_t i) {
        return s + ((load(x + i) + load(x + apart + i)) +
                    (load(x + 2 * apart + i) + load(x + 3 * apart + i)));
    });
}
ENTRY(sqdist) {
    *j.y = long_sum(j.rows, [a = j.a, b = j.b](batch s, index_t i) {
        const batch d = load(a + i) - load(b + i);
        return fma(d, d, s);
    });
}
ENTRY(sum_last) {
    each_row(j, [j](auto, index_t r, const float* x) { j.y[r] = sum_of(x, j.columns); });
}
ENTRY(sum_axis0) { sum_rows(j.a, j.y, j.rows, j.columns); }
ENTRY(sum_middle) {
    for (index_t k = 0; k < j.rows; ++k)
        sum_rows(j.a + k * j.columns * j.depth, j.y + k * j.depth, j.columns, j.depth);
}
// 3 and the lane count are coprime, so every third element of three batches has a lane of its own.
template <int First, int Batch> constexpr bool is_third(index_t k) {
    return (Batch * lanes + k) % 3 == First;
}
template <int First> constexpr auto third_lane(index_t k) {
    return static_cast<std::uint32_t>((3 * k + First) % lanes);
}
template <int First> static batch every_third(const float* x) {
    return permute<third_lane<First>>(blend<is_third<First, 0>>(
        load(x), blend<is_third<First, 1>>(load(x + lanes), load(x + 2 * lanes))));
}
ENTRY(sum_n3) {
    fill(j, j.rows, [a = j.a](index_t i) {
        return every_third<0>(a + 3 * i) + every_third<1>(a + 3 * i) + every_third<2>(a + 3 * i);
    });
}
ENTRY(max_last) {
    each_row(j, [j](auto, index_t r, const float* x) { j.y[r] = max_of(x, j.columns); });
}
ENTRY(argmax_last) { // the maximum, and then its place, in L1
    each_row(j, [j](auto mem, index_t r, const float* x) {
        const batch largest = max_of(x, j.columns);
        index_t i = 0;
        const auto at = [&](index_t k) { return load(x + i + k * lanes) == largest; };
        for (; none(at(0) | at(1) | at(2) | at(3)); i += 4 * lanes)
            unroll<2>([&](int k) { mem.prefetch(x + j.columns + i + 16 * k); });
        j.indices[r] = i + std::countr_zero(at(0).mask() | at(1).mask() << lanes |
                                            at(2).mask() << 2 * lanes | at(3).mask() << 3 * lanes);
    });
}
ENTRY(var_last) {
    each_row(j, [j](auto mem, index_t r, const float* x) {
        j.y[r] = mean_and_variance(mem, x, j.columns).second;
    });
}

ENTRY(softmax) {
    each_row(j, [j, e = scratch()](auto mem, index_t r, const float* x) {
        const float largest = max_of(x, j.columns);
        const float total = sum(j.columns, [=](batch s, index_t i) {
            mem.prefetch(x + j.columns + i);
            const batch value = bounded_exp(load(x + i) - largest);
            value.store_aligned(e + i);
            return s + value;
        });
        mem.fill(j.y + r * j.columns, j.columns,
                 [=, scale = 1 / total](index_t i) { return load(e + i) * scale; });
    });
}
ENTRY(softmax_c16) {
    each_row(j, [y = j.y](auto mem, index_t r, const float* x) {
        batch e[16 / lanes], largest = load(x), total(0);
        unroll<16 / lanes>([&](int k) { largest = max(largest, load(x + k * lanes)); });
        largest = xsimd::reduce_max(largest);
        unroll<16 / lanes>(
            [&](int k) { total += e[k] = bounded_exp(load(x + k * lanes) - largest); });
        const float scale = 1 / xsimd::reduce_add(total);
        unroll<16 / lanes>([&](int k) { mem.put(y + 16 * r + k * lanes, e[k] * scale); });
    });
}
ENTRY(softmax_c16) { // one transposition in place of a reduction for each of its rows
    constexpr index_t rows = 2 * lanes;
    const auto reduce_rows = [](const float* x, float* to, auto op) {
        for (index_t r = 0; r < rows; r += lanes) {
            batch square[lanes];
            unroll<lanes>([&](int k) {
                square[k] = load(x + 16 * (r + k));
                for (index_t c = lanes; c < 16; c += lanes)
                    square[k] = op(square[k], load(x + 16 * (r + k) + c));
            });
            xsimd::transpose(square, square + lanes);
            unroll<lanes - 1>([&](int k) { square[0] = op(square[0], square[k + 1]); });
            square[0].store_aligned(to + r);
        }
    };
    with_memory(j, [&, j](auto mem) {
        alignas(64) float statistic[rows], e[16 * rows];
        for (index_t at = 0; at < 16 * j.rows; at += 16 * rows) {
            reduce_rows(j.a + at, statistic, [](batch a, batch b) { return max(a, b); });
            memory<false>::fill(e, 16 * rows, [&](index_t i) {
                mem.prefetch(j.a + at + 16 * rows + i);
                return bounded_exp(load(j.a + at + i) - statistic[i >> 4]);
            });
            reduce_rows(e, statistic, std::plus<>());
            memory<false>::fill(statistic, rows,
                                [&](index_t r) { return 1 / load(statistic + r); });
            mem.fill(j.y + at, 16 * rows,
                     [&](index_t i) { return load(e + i) * statistic[i >> 4]; });
        }
    });
}
ENTRY(layernorm) {
    each_row(j, [j](auto mem, index_t r, const float* x) {
        const auto moments = mean_and_variance(memory<false>{}, x, j.columns);
        const float scale = 1 / std::sqrt(moments.second + eps);
        mem.fill(j.y + r * j.columns, j.columns, [=](index_t i) {
            mem.prefetch(x + 2 * j.columns + i);
            return fma((load(x + i) - moments.first) * scale, load(j.b + i), load(j.c + i));
        });
    });
}
ENTRY(rmsnorm) {
    each_row(j, [j](auto mem, index_t r, const float* x) {
        const float squares =
            sum(j.columns, [=](batch s, index_t i) { return fma(load(x + i), load(x + i), s); });
        const float scale = 1 / std::sqrt(squares / static_cast<float>(j.columns) + eps);
        mem.fill(j.y + r * j.columns, j.columns, [=](index_t i) {
            mem.prefetch(x + 2 * j.columns + i);
            return load(x + i) * scale * load(j.b + i);
        });
    });
}
ENTRY(logsumexp) {
    each_row(j, [j](auto mem, index_t r, const float* x) {
        const float largest = max_of(x, j.columns);
        j.y[r] = largest + std::log(sum(j.columns, [=](batch s, index_t i) {
                     mem.prefetch(x + j.columns + i);
                     return s + bounded_exp(load(x + i) - largest);
                 }));
    });
}
ENTRY(standardise) { // both moments in one pass
    float *const mean = scratch(), *const scale = mean + j.columns;
    std::fill_n(mean, 2 * j.columns, 0.f);
    for (index_t r = 0; r < j.rows; r += 8) {
        for (index_t c = 0; c < j.columns; c += lanes) {
            batch total = load(mean + c), squares = load(scale + c);
            unroll<8>([&](int k) {
                const batch x = load(j.a + (r + k) * j.columns + c);
                total += x;
                squares = fma(x, x, squares);
            });
            total.store_aligned(mean + c);
            squares.store_aligned(scale + c);
        }
    }
    for (index_t c = 0; c < j.columns; c += lanes) {
        const batch share(1 / static_cast<float>(j.rows)), centre = load(mean + c) * share;
        centre.store_aligned(mean + c);
        (1 / sqrt(load(scale + c) * share - centre * centre)).store_aligned(scale + c);
    }
    each_row(j, [=](auto mem, index_t r, const float* x) {
        mem.fill(j.y + r * j.columns, j.columns,
                 [=](index_t c) { return (load(x + c) - load(mean + c)) * load(scale + c); });
    });
}
ENTRY(cosine) {
    using dots = std::array<batch, 3>;
    each_row(j, [j](auto, index_t r, const float* x) {
        const dots d = fold<4>(
            j.columns, dots{0.f, 0.f, 0.f},
            [=](const dots& s, index_t i) {
                const batch a = load(x + i), b = load(j.b + r * j.columns + i);
                return dots{fma(a, b, s[0]), fma(a, a, s[1]), fma(b, b, s[2])};
            },
            [](const dots& s, const dots& t) {
                return dots{s[0] + t[0], s[1] + t[1], s[2] + t[2]};
            });
        j.y[r] = reduce_add(d[0]) / std::sqrt(reduce_add(d[1]) * reduce_add(d[2]));
    });
}
ENTRY(kmeans) { // a point in each lane, and eight centres at a time
    float* const points = scratch();
    for (index_t p = 0; p < j.rows; p += lanes) {
        for (index_t d = 0; d < j.depth; d += lanes) {
            batch square[lanes];
            unroll<lanes>([&](int k) { square[k] = load(j.a + (p + k) * j.depth + d); });
            xsimd::transpose(square, square + lanes);
            unroll<lanes>([&](int k) { square[k].store_aligned(points + (d + k) * lanes); });
        }
        batch best(INFINITY), which(0);
        for (index_t centre = 0; centre < j.columns; centre += 8) {
            batch distance[8]{0.f, 0.f, 0.f, 0.f, 0.f, 0.f, 0.f, 0.f};
            for (index_t d = 0; d < j.depth; ++d)
                unroll<8>([&](int k) {
                    const batch gap = load(points + d * lanes) - j.b[(centre + k) * j.depth + d];
                    distance[k] = fma(gap, gap, distance[k]);
                });
            unroll<8>([&](int k) {
                which = select(distance[k] < best, batch(static_cast<float>(centre + k)), which);
                best = min(best, distance[k]);
            });
        }
        alignas(64) std::int32_t nearest[lanes];
        xsimd::to_int(which).store_aligned(nearest);
        std::copy_n(nearest, lanes, j.indices + p);
    }
}
ENTRY(adam) {
    const job own = j;
    for (index_t i = 0; i < own.rows; i += lanes) {
        const batch g = load(own.a + i), m = beta1 * load(own.m + i) + (1 - beta1) * g,
                    v = beta2 * load(own.v + i) + (1 - beta2) * g * g;
        m.store_aligned(own.m + i);
        v.store_aligned(own.v + i);
        (load(own.y + i) - adam_step * m / (sqrt(v) * adam_scale + adam_eps))
            .store_aligned(own.y + i);
    }
}

template <index_t Half> constexpr bool is_in_upper_half(index_t k) { return (k & Half) != 0; }
template <index_t Half> constexpr auto end_of_lower_half(index_t k) {
    return static_cast<std::uint32_t>((k & -2 * Half) + Half - 1);
}
template <index_t Half = 1> static batch scanned(batch x) {
    if constexpr (Half == lanes) return x;
    else
        return scanned<2 * Half>(
            x + blend<is_in_upper_half<Half>>(permute<end_of_lower_half<Half>>(x), batch(0)));
}
ENTRY(cumsum_last) {
    each_row(j, [j](auto mem, index_t r, const float* x) {
        batch carry(0);
        mem.fill(j.y + r * j.columns, j.columns, [&](index_t i) {
            const batch own = scanned(load(x + i));
            return own + std::exchange(carry, carry + permute<end_of_lower_half<lanes>>(own));
        });
    });
}
ENTRY(cumsum_axis0) {
    std::fill_n(scratch(), j.columns, 0.f);
    each_row(j, [j, totals = scratch()](auto mem, index_t r, const float* x) {
        mem.fill(j.y + r * j.columns, j.columns, [=](index_t i) {
            const batch total = load(totals + i) + load(x + i);
            total.store_aligned(totals + i);
            return total;
        });
    });
}
ENTRY(cummin) { // a batch without a new minimum, the usual case, only repeats the last
    each_row(j, [j](auto, index_t r, const float* x) {
        float least = INFINITY;
        index_t place = 0;
        for (index_t i = 0, at = r * j.columns; i < j.columns; i += lanes, at += lanes) {
            if (all(load(x + i) > batch(least))) {
                std::fill_n(j.y + at, lanes, least);
                std::fill_n(j.indices + at, lanes, place);
                continue;
            }
            for (index_t k = 0; k < lanes; ++k) {
                if (x[i + k] <= least) std::tie(least, place) = std::pair(x[i + k], i + k);
                j.y[at + k] = least;
                j.indices[at + k] = place;
            }
        }
    });
}
ENTRY(nonzero) { // a mask of bits, an exact allocation, and then four bits at a time from a table
    using indices = xsimd::batch<index_t>;
    alignas(64) static constexpr auto table = [] {
        std::array<std::array<index_t, 8>, 16> places{};
        for (std::size_t bits = 0; bits < 16; ++bits)
            for (std::size_t place = 0, found = 0; place < 4; ++place)
                if ((bits >> place & 1) != 0)
                    places[bits][2 * found++ + 1] = static_cast<index_t>(place);
        return places;
    }();
    const job own = j;
    const auto mask = std::make_unique_for_overwrite<std::uint64_t[]>(
        static_cast<std::size_t>(own.rows * own.columns / 64));
    index_t count = 0;
    for (index_t w = 0; w < own.rows * own.columns / 64; ++w) {
        std::uint64_t bits = 0;
        unroll<64 / lanes>(
            [&](int k) { bits |= (load(own.a + 64 * w + k * lanes) > 0).mask() << k * lanes; });
        count += std::popcount(mask.get()[w] = bits);
    }
    static std::unique_ptr<index_t[]> found;
    found.reset();
    found = std::make_unique_for_overwrite<index_t[]>(static_cast<std::size_t>(2 * count + 8));
    constexpr index_t columns[]{0, 1, 0, 1, 0, 1, 0, 1};
    const auto is_column = indices::load_unaligned(columns);
    const std::uint64_t* word = mask.get();
    index_t* next = found.get();
    for (index_t r = 0; r < own.rows; ++r) {
        indices base = (1 - is_column) * r;
        for (index_t c = 0; c < own.columns; c += 64)
            unroll<16>([&, bits = *word++](int k) {
                const auto four = bits >> 4 * k & 15;
                for (std::size_t i = 0; i < 8; i += indices::size)
                    (base + indices::load_aligned(&table[four][i])).store_unaligned(next + i);
                next += index_t{2} * std::popcount(four);
                base += is_column * 4;
            });
    }
    *j.found = {found.get(), found.get() + 2 * count};
}

ENTRY(axpby_n16) {
    const job own = j;
    for (index_t i = 0; i < own.rows; i += lanes)
        (2 * load(own.a + i) + 3 * load(own.b + i)).store_aligned(own.y + i);
}
ENTRY(fma_sum_3x3) {
    using four = xsimd::make_sized_batch_t<float, 4>;
    const auto at = [&](int i) {
        return fma(four::load_aligned(j.a + i), four::load_aligned(j.b + i),
                   four::load_aligned(j.c + i));
    };
    *j.y = reduce_add(at(0) + at(4)) + (j.a[8] * j.b[8] + j.c[8]);
}
template <index_t Distance> constexpr auto partner(index_t k) {
    return static_cast<std::uint32_t>(k ^ Distance);
}
ENTRY(softmax_4x4) {
    const auto over_four = [](batch x, auto op) {
        x = op(x, permute<partner<1>>(x));
        return op(x, permute<partner<2>>(x));
    };
    for (index_t i = 0; i < 16; i += lanes) {
        const batch x = load(j.a + i),
                    e = bounded_exp(x - over_four(x, [](batch a, batch b) { return max(a, b); }));
        (e / over_four(e, std::plus<>())).store_aligned(j.y + i);
    }
}
ENTRY(axpby_rank0) { *j.y = 2 * *j.a + 3 * *j.b; }
ENTRY(axpby_static_empty) {}
