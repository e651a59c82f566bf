// The eager statistics, and random numbers.
#include "race.hpp"

#include <numeric>
#include <random>
#include <unordered_set>

namespace ops {
namespace {

float quantile_of(const float* first, index_t count, index_t step, double share) {
    auto items = tabulated(count, [=](index_t k) { return first[k * step]; });
    const double place = share * static_cast<double>(count - 1);
    float *const low = items.data() + static_cast<index_t>(place), *const end =
                                                                       items.data() + count;
    std::nth_element(items.data(), low, end);
    return std::lerp(*low, *std::min_element(low + 1, end),
                     static_cast<float>(place - std::floor(place)));
}

template <class T> vector<T> distinct(vector<T> items) {
    std::sort(items.begin(), items.end());
    return items(slice(std::unique(items.begin(), items.end()) - items.begin()));
}

/// Of each row: the values in order, or their indices.
template <bool GivesIndices, class T> auto sorted_rows(matrix<T> items) {
    const index_t length = items.extent(1);
    matrix<index_t> order = broadcast_to(ten::arange(length), items.extent(0), length);
    for (index_t i = 0; i < items.extent(0); ++i) {
        T* const row = &items(i, 0);
        if (GivesIndices)
            std::sort(&order(i, 0), &order(i, 0) + length,
                      [row](index_t a, index_t b) { return row[a] < row[b]; });
        else std::sort(row, row + length);
    }
    if constexpr (GivesIndices) return order;
    else return items;
}

void race_sorting() {
    race(
        "sort, floats", "r = np.sort(u[None])", [] { return sorted(u(newaxis)); },
        [] { return sorted_rows<false, float>(u(newaxis)); });
    race(
        "sort, rows of floats", "r = np.sort(x)", [] { return sorted(x); },
        [] { return sorted_rows<false, float>(x); });
    race(
        "argsort, doubles", "r = np.argsort(doubles.reshape(1, -1))",
        [] { return argsort(reshape(doubles, 1, -1)); },
        [] { return sorted_rows<true, double>(reshape(doubles, 1, -1)); });
    race(
        "argsort, rows of doubles", "r = np.argsort(doubles)", [] { return argsort(doubles); },
        [] { return sorted_rows<true, double>(doubles); });
}

void race_order_statistics() {
    const index_t n = side;
    const float* const a = x.data();

    race(
        "median", "r = np.median(x)", [] { return median(x); },
        [=] { return ten::tensor<float>(quantile_of(a, n * n, 1, 0.5)); });
    race(
        "median, of rows", "r = np.median(x, 1)", [] { return median(x, 1); },
        [=] { return tabulated(n, [=](index_t i) { return quantile_of(a + i * n, n, 1, 0.5); }); });
    race(
        "median, of rows of 9", "r = np.median(u[:90000].reshape(-1, 9), 1)",
        [] { return median(reshape(u(slice(90000)), -1, 9), 1); },
        [=] {
            return tabulated(10000, [=](index_t i) { return quantile_of(a + i * 9, 9, 1, 0.5); });
        });
    race(
        "quantile, of columns", "r = np.quantile(x, 0.9, 0)", [] { return quantile(x, 0.9, 0); },
        [=] { return tabulated(n, [=](index_t j) { return quantile_of(a + j, n, n, 0.9); }); });
    race(
        "unique_values, floats", "r = np.unique(u)", [] { return unique_values(u); },
        [] { return distinct(u); });
    race(
        "unique_values, integers", "r = np.unique(rows)", [] { return unique_values(rows); },
        [] { return distinct(rows); });
    race(
        "unique_counts", "r = np.unique_counts(rows).counts",
        [] { return unique_counts(rows).counts; },
        [] {
            vector<index_t> items = rows;
            std::sort(items.begin(), items.end());
            std::vector<index_t> counts;
            for (index_t k = 0; k < size; ++k) {
                if (k == 0 || items(k) != items(k - 1)) counts.push_back(0);
                ++counts.back();
            }
            return eval(ten::wrap(counts));
        });
    const auto inverse = [] {
        const auto values = distinct(rows);
        return tabulated(size, [&](index_t k) {
            return std::lower_bound(values.begin(), values.end(), rows(k)) - values.begin();
        });
    };
    race(
        "unique_inverse", "r = np.unique_inverse(rows).inverse_indices",
        [] { return unique_inverse(rows).inverse_indices; }, inverse);
    race(
        "unique_all", "r = np.unique_all(rows).inverse_indices",
        [] { return unique_all(rows).inverse_indices; }, inverse);
    race(
        "isin, integers", "r = np.isin(rows, ids)", [] { return isin(rows, ids); },
        [] {
            const std::unordered_set<index_t> set(ids.begin(), ids.end());
            return tabulated(size, [&](index_t k) { return set.contains(rows(k)); });
        });
    race(
        "isin, floats", "r = np.isin(u, w)", [] { return isin(u, w); },
        [] {
            const std::unordered_set<float> set(w.begin(), w.end());
            return tabulated(size, [&](index_t k) { return set.contains(u(k)); });
        });
}

void race_counts() {
    const index_t all = size;
    const float* const a = x.data();
    const index_t* const bins = rows.data();

    race(
        "histogram", "r = np.histogram(x, 64, (-4, 4))[0]",
        [] { return histogram(x, 64, -4, 4).counts; },
        [=] {
            auto counts = ten::zeros<index_t>(64);
            for (index_t k = 0; k < all; ++k)
                if (a[k] >= -4 && a[k] <= 4)
                    ++counts(std::min<index_t>(static_cast<index_t>((a[k] + 4.) * 8), 63));
            return counts;
        });
    const auto totals = [=](auto weight) {
        return [=] {
            auto result = ten::zeros<decltype(weight(0))>(
                std::accumulate(bins, bins + all, index_t{0}, std::ranges::max) + 1);
            auto* const out = result.data();
            for (index_t k = 0; k < all; ++k) out[bins[k]] += weight(k);
            return result;
        };
    };
    race(
        "bincount", "r = np.bincount(rows)", [] { return bincount(rows); },
        totals([](index_t) { return index_t{1}; }));
    race(
        "bincount, weighted", "r = np.bincount(rows, u)", [] { return bincount(rows, u); },
        totals([=](index_t k) { return double{a[k]}; }));
}

void race_random_numbers() {
    static std::mt19937_64 engine(static_cast<std::uint64_t>(side));
    const auto drawn = [](auto distribution) {
        return [=] {
            auto next = distribution;
            timing::keep(tabulated(size, [&](index_t) { return next(engine); }).data());
        };
    };
    namespace random = ten::random;

    race("random::normal<double>", "r = rng.standard_normal(u.size)",
         EVAL(random::normal<double>(keys[6], size)), drawn(std::normal_distribution<double>()));
    race("random::normal<float>", "r = rng.standard_normal(u.size, u.dtype)",
         EVAL(random::normal<float>(keys[6], size)), drawn(std::normal_distribution<float>()));
    race("random::uniform<double>", "r = rng.random(u.size)",
         EVAL(random::uniform<double>(keys[6], size)),
         drawn(std::uniform_real_distribution<double>()));
    race("random::uniform<float>", "r = rng.random(u.size, u.dtype)",
         EVAL(random::uniform<float>(keys[6], size)),
         drawn(std::uniform_real_distribution<float>()));
    race("random::integers", "r = rng.integers(0, 1000, u.size)",
         EVAL(random::integers(keys[6], 0, 1000, size)),
         drawn(std::uniform_int_distribution<index_t>(0, 999)));
    race(
        "random::permutation", "r = rng.permutation(u.size)",
        [] { return random::permutation(keys[6], size); },
        [] {
            auto items = tabulated(size, [](index_t k) { return k; });
            std::shuffle(items.begin(), items.end(), engine);
            timing::keep(items.data());
        });
}

} // namespace

void race_statistics() {
    race_sorting();
    race_order_statistics();
    race_counts();
    race_random_numbers();
}

} // namespace ops
