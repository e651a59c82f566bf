// A loop specialised for each workload. These take the liberties that a library may not: no tails,
// strides, overlap or NaN, reciprocals for division, and float where tenfold carries double.
#include "loops.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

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
ENTRY(add_transposed) { // through a padded tile, so that all three move in long runs
    constexpr index_t height = 32, width = 256, pitch = width + 16;
    with_memory(j, [j, tile = scratch()](auto mem) {
        for (index_t top = 0; top < j.rows; top += height) {
            for (index_t left = 0; left < j.columns; left += width) {
                for (index_t c = 0; c < width; c += lanes) {
                    for (index_t r = 0; r < height; r += lanes) {
                        batch square[lanes];
                        const float* from = j.b + (left + c) * j.rows + top + r;
                        unroll<lanes>([&](int k) { square[k] = load(from + k * j.rows); });
                        xsimd::transpose(square, square + lanes);
                        unroll<lanes>(
                            [&](int k) { square[k].store_aligned(tile + (r + k) * pitch + c); });
                    }
                }
                for (index_t r = 0, at = top * j.columns + left; r < height; ++r, at += j.columns)
                    mem.fill(j.y + at, width, [=](index_t c) {
                        return load(j.a + at + c) + load(tile + r * pitch + c);
                    });
            }
        }
    });
}
ENTRY(strided) {
    for (index_t i = 0, count = j.rows * j.columns / 2; i < count; ++i) j.y[i] = 2 * j.a[2 * i];
}

ENTRY(sum_all) { *j.y = sum_of(j.a, j.rows); }
ENTRY(sum_all) { // one core reads four distant streams from DRAM faster than one
    *j.y = sum(j.rows / 4, [x = j.a, apart = j.rows / 4](batch s, index_t i) {
        return s + ((load(x + i) + load(x + apart + i)) +
                    (load(x + 2 * apart + i) + load(x + 3 * apart + i)));
    });
}
ENTRY(sqdist) {
    *j.y = sum(j.rows, [a = j.a, b = j.b](batch s, index_t i) {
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
ENTRY(sum_n3) {
    for (index_t i = 0; i < j.rows; ++i) j.y[i] = j.a[3 * i] + j.a[3 * i + 1] + j.a[3 * i + 2];
}
ENTRY(max_last) {
    each_row(j, [j](auto, index_t r, const float* x) { j.y[r] = max_of(x, j.columns); });
}
ENTRY(argmax_last) { // the maximum, and then its place, in L1
    each_row(j, [j](auto, index_t r, const float* x) {
        const float largest = max_of(x, j.columns);
        index_t i = 0;
        while (none(load(x + i) == batch(largest))) i += lanes;
        j.indices[r] = std::find(x + i, x + j.columns, largest) - x;
    });
}
ENTRY(var_last) {
    each_row(j, [j](auto, index_t r, const float* x) {
        j.y[r] = mean_and_variance(x, j.columns).second;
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
ENTRY(layernorm) {
    each_row(j, [j](auto mem, index_t r, const float* x) {
        const auto moments = mean_and_variance(x, j.columns);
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
        const dots d = fold(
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

ENTRY(cumsum_last) {
    each_row(j, [j](auto mem, index_t r, const float* x) {
        batch carry(0);
        mem.fill(j.y + r * j.columns, j.columns, [&](index_t i) {
            batch own = load(x + i);
            own += xsimd::bitwise_cast<float>(xsimd::slide_left<4>(xsimd::bitwise_cast<int>(own)));
            own += xsimd::bitwise_cast<float>(xsimd::slide_left<8>(xsimd::bitwise_cast<int>(own)));
            own += xsimd::bitwise_cast<float>(xsimd::slide_left<16>(xsimd::bitwise_cast<int>(own)));
            if constexpr (lanes > 8)
                own += xsimd::bitwise_cast<float>(
                    xsimd::slide_left<2 * lanes>(xsimd::bitwise_cast<int>(own)));
            return own + std::exchange(
                             carry, carry + swizzle(own, xsimd::batch<std::uint32_t>(lanes - 1)));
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
ENTRY(nonzero) { // count, allocate exactly, and write without a branch
    static std::unique_ptr<index_t[]> found;
    const index_t count =
        std::count_if(j.a, j.a + j.rows * j.columns, [](float x) { return x > 0; });
    found = std::make_unique_for_overwrite<index_t[]>(static_cast<std::size_t>(2 * count + 2));
    each_row(j, [columns = j.columns, next = found.get()](auto, index_t r, const float* x) mutable {
        for (index_t c = 0; c < columns; next += x[c++] > 0 ? 2 : 0) {
            next[0] = r;
            next[1] = c;
        }
    });
    *j.found = {found.get(), found.get() + 2 * count};
}

ENTRY(axpby_n16) {
    memory<false>::fill(
        j.y, j.rows, [a = j.a, b = j.b](index_t i) { return 2 * load(a + i) + 3 * load(b + i); });
}
ENTRY(fma_sum_3x3) { *j.y = std::inner_product(j.a, j.a + 9, j.b, std::reduce(j.c, j.c + 9)); }
ENTRY(axpby_rank0) { *j.y = 2 * *j.a + 3 * *j.b; }
ENTRY(axpby_static_empty) {}
