// Where a tensor keeps its elements: inline if its shape is static, else on the heap.
#pragma once

#include <tenfold/tensor/stored.hpp>

namespace tenfold::detail {

namespace shared_types {

template <class Derived, class T, class Extents, class Memory>
class inline_storage : public stored_base<Derived, T, Extents, Memory, true> {
  protected:
    constexpr inline_storage() = default;
    constexpr explicit inline_storage(const Extents&, const auto&...) {}

    TENFOLD_INLINE constexpr T* first() {
        if constexpr (Extents::is_empty) return nullptr;
        else return elements_.begin();
    }
    TENFOLD_INLINE constexpr const T* first() const {
        if constexpr (Extents::is_empty) return nullptr;
        else return elements_.begin();
    }

  private:
    struct nothing {};
    [[no_unique_address]] std::conditional_t<Extents::is_empty, nothing,
                                             array<T, Extents::static_size>> elements_{};
};

/// An empty tensor allocates nothing. A moved-from one has 0 for each dynamic extent; if it has no
/// dynamic extent, it may only be destroyed or assigned a tensor of its own type.
template <class Derived, class T, class Extents, class Memory>
class heap_storage : public stored_base<Derived, T, Extents, Memory, true> {
    using traits = memory_traits<Memory>;

  public:
    heap_storage(const heap_storage& other) : heap_storage(other.extents_) {
        traits::copy(other.first_, this->size(), first_);
    }
    heap_storage(heap_storage&& other) noexcept
        : heap_storage::stored_base(std::exchange(other.extents_, {})),
          first_(std::exchange(other.first_, nullptr)) {}

    heap_storage& operator=(const heap_storage& other) {
        if (this == &other) return *this;
        if (first_ != nullptr && shape_of(*this) == shape_of(other))
            traits::copy(other.first_, this->size(), first_);
        else *this = heap_storage(other);
        return *this;
    }
    heap_storage& operator=(heap_storage&& other) noexcept {
        heap_storage taken(std::move(other));
        std::swap(this->extents_, taken.extents_);
        std::swap(first_, taken.first_);
        return *this;
    }

    ~heap_storage() {
        if (first_ != nullptr) traits::deallocate(first_, this->size());
    }

    /// Leaves this as if moved from, and its elements for the caller to free.
    T* surrender() && noexcept {
        this->extents_ = {};
        return std::exchange(first_, nullptr);
    }

  protected:
    heap_storage() : heap_storage(Extents{}) {}
    explicit heap_storage(const Extents& extents, const auto&... policy)
        : heap_storage::stored_base(extents) {
        if (this->empty()) return;
        check_shape("tensor", extents.shape(), sizeof(T));
        first_ = traits::template allocate<T>(this->size(), policy...);
    }

    T* first() { return first_; }
    const T* first() const { return first_; }

  private:
    T* first_ = nullptr;
};

} // namespace shared_types

template <class Derived, class T, class Extents, class Memory>
using tensor_storage = std::conditional_t<
    Extents::is_static && (Extents::is_empty || std::same_as<Memory, host_memory>),
    inline_storage<Derived, T, Extents, Memory>, heap_storage<Derived, T, Extents, Memory>>;

} // namespace tenfold::detail
