// Contracts several operands two at a time, in the order that their shapes make cheapest. That is
// known only at run time, so each partial result is sealed, and keeps every joint axis.
#pragma once

#include <tenfold/ops/contraction.hpp>

#include <variant>
#include <vector>

namespace tenfold::detail::inline TENFOLD_ABI {

/// All the orders of so many operands are compared. Their result then joins the next ones.
inline constexpr int most_compared_operands = 8;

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
                double products = 1;
                for (axis_set rest = axes_[part] | axes_[s ^ part]; rest != 0; rest &= rest - 1)
                    products *= static_cast<double>(joint.begin()[std::countr_zero(rest)]);
                const double total = cost[part] + cost[s ^ part] + products;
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
            const std::size_t count = least(terms_.size(), most_compared_operands);
            array<axis_set, most_compared_operands> axes{};
            axis_set needed = kept;
            for (std::size_t k = 0; k < terms_.size(); ++k)
                (k < count ? axes[static_cast<index_t>(k)] : needed) |= axes_of(terms_[k]);
            const contraction_order order({axes.begin(), count}, needed, shape_);
            term done = contracted(order, (1U << count) - 1);
            if (count == terms_.size()) return std::get<partial>(std::move(done));
            std::vector<term> rest(terms_.begin() + static_cast<index_t>(count), terms_.end());
            rest.push_back(std::move(done));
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

    term contracted(const contraction_order& order, contraction_order::subset s) const {
        if (std::has_single_bit(s)) {
            const term& only = terms_.begin()[std::countr_zero(s)];
            const axis_set lone = axes_of(only) & ~order.axes_of(s);
            if (lone == 0) return only;
            return std::visit([&](const auto& x) { return summed<sum_reducer_for<T>>(x, lone); },
                              only);
        }
        const term a = contracted(order, s ^ order.later_part(s)),
                   b = contracted(order, order.later_part(s));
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
