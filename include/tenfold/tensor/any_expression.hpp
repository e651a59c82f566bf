// any_expression, and what sealing a formula needs of the later layers.
#pragma once

#include <tenfold/tensor/assign.hpp>

/// @page types Types, policies and exceptions
/// [The guide](../reference.md) has the members of tensors and views, and the rules of indexing and
/// assignment.

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

template <class Memory, node X> class sealed_tree final : public sealed_values<value_t<X>> {
    static constexpr bool may_be_light = std::same_as<Memory, host_memory> && cpu::may_be_light<X>;

  public:
    template <node From>
    constexpr sealed_tree(std::in_place_t, From&& x) : tree_(std::forward<From>(x)) {
        this->type = &type_tag<X>;
        this->tree = &tree_;
        sealed_pointer** next = inputs_.begin();
        for_each_node<node_kind::sealed>(
            tree_, [&](const auto& input) { *next++ = const_cast<sealed_pointer*>(&input.body); });
        if constexpr (census_of<X>.sealed > 0) adopt_inputs(*this, {inputs_.begin(), next});
        if constexpr (may_be_light)
            if (const index_t own =
                    most(cpu::weight_under(tree_), cpu::stored_weight<value_t<X>>(tree_.size()));
                own / 8 <= cpu::elements_per_thread / this->depth && !tree_.empty())
                this->weight = own;
    }
    constexpr ~sealed_tree() override {} // NOLINT(modernize-use-equals-default): for g++ 12

    template <node From> [[gnu::noinline]] static constexpr sealed_pointer make(From&& x) {
        return {new sealed_tree(std::in_place, std::forward<From>(x)), true};
    }

    stage_result describe(description& into) const override {
        return default_policy<Memory>.describe_sealed(into, tree_);
    }

    cpu::light_result run_light([[maybe_unused]] const cpu::light_context& context) const override {
        if constexpr (may_be_light && X::tag == node_kind::operand)
            if (const auto& x = tree_.elements(); x.strides == row_major_strides(shape_of(x)))
                return {x.first, none};
        if constexpr (may_be_light) return cpu::result_of<true, step_cuts<>>(context, tree_);
        else return {};
    }

    constexpr void compute([[maybe_unused]] value_t<X>* to) const override {
        if constexpr (census_of<X>.largest != unbounded && std::same_as<Memory, host_memory>)
            if (std::is_constant_evaluated())
                for (const auto& value : cpu::all_values(tree_)) *to++ = value;
    }

  private:
    X tree_;
    array<sealed_pointer*, census_of<X>.sealed> inputs_{};
};

template <class Memory, node X> constexpr sealed_pointer seal(X&& x) {
    using tree = std::remove_cvref_t<X>;
    if constexpr (tree::tag == node_kind::sealed) return std::forward<X>(x).body;
    else return sealed_tree<Memory, tree>::make(std::forward<X>(x));
}

template <class T, class Extents, class Memory, class X> constexpr auto sealed_as(X&& x) {
    static_assert(is_true<converts_upward<value_t<X>, T>>,
                  "tenfold: any_expression does not convert downward (complex, floating, integer, "
                  "bool); use cast<T>");
    static_assert(is_true<goes_with<memory_t<X>, Memory>>,
                  "tenfold: any_expression holds a formula of host tensors, and device_expression "
                  "one of device tensors");
    const auto& tree = pass_as<T>(std::forward<X>(x));
    const Extents extents = extents_taken<Extents>(tree);
    return sealed_node<T, Extents, Memory>(extents, seal<Memory>(unmarked(tree)));
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// Any formula with elements of type T and these extents, still lazy. Copies share it, and
/// assignment names another.
template <class T, index_t... Es>
using any_expression = detail::sealed_node<T, detail::extents<Es...>, detail::host_memory>;

template <class T, int Rank>
using dynamic_expression =
    detail::sealed_node<T, detail::dynamic_extents<Rank>, detail::host_memory>;

} // namespace TENFOLD_ABI
} // namespace tenfold
