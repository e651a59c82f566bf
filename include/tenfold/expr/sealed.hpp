// The node that hides a subtree's type. Its copies share the subtree, so a formula that is built
// from sealed parts is a graph, whose size is that of its distinct ops.
#pragma once

#include <tenfold/expr/tree.hpp>

#include <span>
#include <utility>

namespace tenfold::detail::inline TENFOLD_ABI {

struct description;
struct stage_result;
class sealed_pointer;
namespace cpu {
struct light_context;
struct light_result;
} // namespace cpu

/// A subtree on the heap, which never changes.
struct sealed_body {
    const void *type = nullptr, *tree = nullptr;
    std::span<sealed_pointer*> inputs; ///< those of the sealed nodes in it
    index_t weight = unbounded;        ///< see cpu/light/limits.hpp
    int depth = 1;                     ///< of the longest chain of bodies that ends here
    int owners = 1;
    sealed_body* next_unowned = nullptr;

    constexpr sealed_body() = default;
    sealed_body(const sealed_body&) = delete;
    sealed_body& operator=(const sealed_body&) = delete;
    constexpr virtual ~sealed_body() {} // NOLINT(modernize-use-equals-default): g++ 12 needs a body

    /// Adds its stages to a graph that has those of its inputs.
    virtual stage_result describe(description& into) const = 0;
    /// Computes it on the light way, once its inputs are there, and returns its values.
    virtual cpu::light_result run_light(const cpu::light_context& context) const = 0;

    constexpr void add_owner() {
        if (std::is_constant_evaluated()) ++owners;
        else __atomic_add_fetch(&owners, 1, __ATOMIC_RELAXED);
    }
    /// Returns whether that was the last, which needs no locked instruction.
    constexpr bool drop_owner() {
        if (std::is_constant_evaluated()) return --owners == 0;
        return __atomic_load_n(&owners, __ATOMIC_ACQUIRE) == 1 ||
               __atomic_sub_fetch(&owners, 1, __ATOMIC_ACQ_REL) == 0;
    }
};

template <class T> struct sealed_values : sealed_body {
    constexpr ~sealed_values() override {} // NOLINT(modernize-use-equals-default): as above

    /// Writes every element in row-major order. It serves constant expressions alone.
    constexpr virtual void compute(T* to) const = 0;
};

/// Not a std::shared_ptr, which is not constexpr, and would free a long chain recursively. Of the
/// pointers to one body in a tree, only one need own it, which spares a copy most locked
/// instructions.
class sealed_pointer {
  public:
    constexpr sealed_pointer(sealed_body* body, bool owns) : body_(body), owns_(owns) {}
    constexpr sealed_pointer(const sealed_pointer& other) : body_(other.body_), owns_(false) {
        if (other.owns_) own();
    }
    constexpr sealed_pointer(sealed_pointer&& other) noexcept
        : body_(other.body_), owns_(std::exchange(other.owns_, false)) {}
    constexpr sealed_pointer& operator=(sealed_pointer other) noexcept {
        std::swap(body_, other.body_);
        std::swap(owns_, other.owns_);
        return *this;
    }
    constexpr ~sealed_pointer() {
        if (owns_) release();
    }

    constexpr sealed_body* get() const { return body_; }
    constexpr bool owns() const { return owns_; }
    constexpr void own() {
        if (!std::exchange(owns_, true)) body_->add_owner();
    }

  private:
    sealed_body* body_;
    bool owns_;

    [[gnu::noinline]] constexpr void release() noexcept {
        sealed_body* unowned = nullptr;
        const auto drop = [&](sealed_pointer& pointer) {
            if (std::exchange(pointer.owns_, false) && pointer.body_->drop_owner())
                pointer.body_->next_unowned = std::exchange(unowned, pointer.body_);
        };
        for (drop(*this); unowned != nullptr;) {
            sealed_body* const body = std::exchange(unowned, unowned->next_unowned);
            for (sealed_pointer* const input : body->inputs) drop(*input);
            delete body; // NOLINT(cppcoreguidelines-owning-memory)
        }
    }
};

/// Has a new body own all that the pointers in its tree point to, and list the owners.
[[gnu::noinline]] constexpr void adopt_inputs(sealed_body& body, std::span<sealed_pointer*> all) {
    std::size_t count = 0;
    for (const bool owning : {true, false}) {
        for (sealed_pointer*& input : all.subspan(count)) {
            bool is_listed = input->owns() != owning;
            for (std::size_t k = 0; k < count && !owning; ++k)
                is_listed = is_listed || all[k]->get() == input->get();
            if (is_listed) continue;
            input->own();
            body.depth = most(body.depth, input->get()->depth + 1);
            std::swap(all[count++], input);
        }
    }
    body.inputs = all.first(count);
}

// These need a back end, so a later layer defines them.
template <class Memory, node X> constexpr sealed_pointer seal(X&& x);
template <class T, class Extents, class Memory, class X> constexpr auto sealed_as(X&& x);

namespace abi_types {

template <class T, class Extents, class Memory>
class TENFOLD_NODISCARD_ASSIGNABLE sealed_node
    : public lazy<sealed_node<T, Extents, Memory>, node_kind::sealed, T, Extents, Memory> {
  public:
    using sealed_node::lazy::lazy;

    sealed_pointer body;

    constexpr sealed_node(const Extents& extents, sealed_pointer of)
        : sealed_node::lazy(extents), body(std::move(of)) {}

    /// Converts as a tensor does, but evaluates nothing.
    template <expression X>
        requires(!std::same_as<std::remove_cvref_t<X>, sealed_node> && rank_v<X> == Extents::rank)
    constexpr sealed_node(X&& x) : sealed_node(sealed_as<T, Extents, Memory>(std::forward<X>(x))) {}

    constexpr sealed_node(const sealed_node&) = default;
    constexpr sealed_node(sealed_node&&) noexcept = default;
    constexpr ~sealed_node() = default;

    /// Names another formula, which may hold this one.
    constexpr sealed_node& operator=(sealed_node other) & noexcept {
        this->extents_ = other.extents_;
        body = std::move(other.body);
        return *this;
    }
};

} // namespace abi_types

} // namespace tenfold::detail::inline TENFOLD_ABI
