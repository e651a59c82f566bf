// Contracts several operands two at a time, in the order that their shapes make cheapest. That is
// known only at run time, so each partial result is sealed, and keeps every joint axis.
#pragma once

#include <tenfold/ops/contraction.hpp>

#include <array>
#include <variant>
#include <vector>

namespace tenfold::detail::inline TENFOLD_ABI {

/// All the orders of so many operands are compared. More are first paired greedily.
inline constexpr int most_compared_operands = 8;

inline double size_along(axis_set axes, std::span<const index_t> joint) {
    double size = 1;
    for (; axes != 0; axes &= axes - 1)
        size *= static_cast<double>(joint.begin()[std::countr_zero(axes)]);
    return size;
}

/// The two operands whose contraction leaves the least to store, against what they hold. Those
/// that share no axis come last.
inline std::pair<std::size_t, std::size_t>
best_pair(std::span<const axis_set> operands, axis_set kept, std::span<const index_t> joint) {
    // The axes that at least so many operands have. The result counts as three.
    axis_set once = kept, twice = kept, thrice = kept;
    for (const axis_set axes : operands) thrice |= twice & axes, twice |= once & axes, once |= axes;
    std::pair<std::size_t, std::size_t> best{0, 0};
    std::pair<bool, double> least_growth;
    for (std::size_t j = 1; j < operands.size(); ++j) {
        for (std::size_t i = 0; i < j; ++i) {
            const axis_set a = operands[i], b = operands[j];
            const std::pair growth{(a & b) == 0,
                                   size_along((a & b & thrice) | ((a ^ b) & twice), joint) -
                                       size_along(a, joint) - size_along(b, joint)};
            if (best.second == 0 || growth < least_growth) best = {i, j}, least_growth = growth;
        }
    }
    return best;
}

/// For each subset of some operands, which axes its result has and how it is best cut in two.
class contraction_order {
  public:
    using subset = unsigned;

    /// `needed` are the axes that something else has, and that are therefore not summed.
    contraction_order(std::span<const axis_set> operands, axis_set needed,
                      std::span<const index_t> joint) {
        const subset all = (subset{1} << operands.size()) - 1;
        array<axis_set, subsets> spanned{};
        for (subset s = 1; s <= all; ++s)
            spanned[s] = spanned[s & (s - 1)] | operands.begin()[std::countr_zero(s)];
        array<double, subsets> cost{};
        for (subset s = 1; s <= all; ++s) {
            axes_[s] = spanned[s] & (needed | spanned[all ^ s]);
            for (subset part = (s - 1) & s; part > (s ^ part); part = (part - 1) & s) {
                const double total =
                    cost[part] + cost[s ^ part] + size_along(axes_[part] | axes_[s ^ part], joint);
                if (later_[s] != 0 && total >= cost[s]) continue;
                cost[s] = total;
                later_[s] = part;
            }
        }
    }

    axis_set axes_of(subset s) const { return axes_[s]; }
    subset later_part(subset s) const { return later_[s]; }

  private:
    static constexpr int subsets = 1 << most_compared_operands;

    array<axis_set, subsets> axes_{};
    array<subset, subsets> later_{};
};

template <class T, int Rank, class Memory> class ordered_contraction {
  public:
    using joint = dynamic_extents<Rank>;
    using partial = sealed_node<T, joint, Memory>;

    ordered_contraction(const char* op, const dims<Rank>& shape) : op_(op), shape_(shape) {}

    template <node X> void add(X x) {
        if constexpr (std::same_as<X, view>) terms_.emplace_back(std::move(x));
        else terms_.emplace_back(sealed_as<T, joint, Memory>(std::move(x)));
    }

    /// There are at least two operands.
    partial result(axis_set kept) {
        for (;;) {
            std::vector<axis_set> axes;
            for (const term& each : terms_) axes.push_back(axes_of(each));
            if (terms_.size() <= most_compared_operands) {
                const contraction_order order(axes, kept, shape_);
                return std::get<partial>(contracted(terms_, order, (1U << terms_.size()) - 1));
            }
            const auto [i, j] = best_pair(axes, kept, shape_);
            std::vector<term> rest;
            axis_set needed = kept;
            for (std::size_t k = 0; k < terms_.size(); ++k)
                if (k != i && k != j) rest.push_back(terms_[k]), needed |= axes[k];
            const std::array<term, 2> pair{terms_[i], terms_[j]};
            const std::array<axis_set, 2> of_pair{axes[i], axes[j]};
            const contraction_order only(of_pair, needed, shape_);
            rest.push_back(contracted(pair, only, 3));
            terms_.swap(rest);
        }
    }

  private:
    using view = operand_node<const T, joint, Memory>;
    using term = std::variant<view, partial>;

    const char* op_;
    dims<Rank> shape_;
    std::vector<term> terms_;

    static axis_set axes_of(const term& x) {
        const dims<Rank> shape = std::visit([](const auto& values) { return shape_of(values); }, x);
        axis_set axes = 0;
        for (int k = 0; k < Rank; ++k) axes |= shape[k] != 1 ? axis_bit(k) : 0;
        return axes;
    }

    template <class Reducer, node X> term summed(X x, axis_set axes) const {
        return sealed_as<T, joint, Memory>(summed_over<Reducer, joint>(op_, std::move(x), axes));
    }

    term contracted(std::span<const term> terms, const contraction_order& order,
                    contraction_order::subset s) const {
        if (std::has_single_bit(s)) {
            const term& only = terms.data()[std::countr_zero(s)];
            const axis_set lone = axes_of(only) & ~order.axes_of(s);
            if (lone == 0) return only;
            return std::visit([&](const auto& x) { return summed<sum_reducer_for<T>>(x, lone); },
                              only);
        }
        const term a = contracted(terms, order, s ^ order.later_part(s)),
                   b = contracted(terms, order, order.later_part(s));
        const axis_set of_a = axes_of(a), of_b = axes_of(b),
                       depth = (of_a | of_b) & ~order.axes_of(s);
        return std::visit(
            [&](const auto& x, const auto& y) {
                if constexpr (has_matrix_products<T>)
                    if (depth != 0 && (of_a & ~of_b) != 0 && (of_b & ~of_a) != 0)
                        return summed<product_reducer<T>>(product_of<T>(x, y), depth);
                return summed<sum_reducer_for<T>>(product_of<T>(x, y), depth);
            },
            a, b);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
