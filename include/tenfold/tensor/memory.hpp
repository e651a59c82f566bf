// What tensors need of the memory that they live in. cuda/ has the same for device memory.
#pragma once

#include <tenfold/cpu/seq.hpp>

#include <algorithm>
#include <memory>
#include <new>

namespace tenfold {

template <class T, index_t... Es> class tensor;

namespace detail {

template <class Memory> struct memory_traits;

template <> struct memory_traits<host_memory> {
    template <class T, class Extents>
    using tensor_type =
        typename with_extents<tensor, T, typename deduced_extents<T, Extents>::type>::type;
    template <class T> using pointer = T*;

    /// `count` elements. Those of a trivial type are left uninitialised.
    template <class T> static T* allocate(index_t count) {
        static_assert(alignof(T) <= storage_alignment,
                      "tenfold: the element type needs more than 64-byte alignment");
        index_t bytes = count;
        if (!multiply_checked(bytes, sizeof(T)) || !is_addressable(bytes))
            fail<shape_error>("tensor: ", count,
                              " elements are too large to store: their size overflows ",
                              8 * sizeof(std::size_t), " bits");
        const auto release = [](void* memory) {
            ::operator delete(memory, std::align_val_t{storage_alignment});
        };
        std::unique_ptr<void, decltype(release)> memory(
            ::operator new(static_cast<std::size_t>(bytes), std::align_val_t{storage_alignment}));
        ask_for_huge_pages(memory.get(), bytes);
        std::uninitialized_default_construct_n(static_cast<T*>(memory.get()), count);
        return static_cast<T*>(memory.release());
    }
    template <class T> static void deallocate(T* first, index_t count) noexcept {
        std::destroy_n(first, count);
        ::operator delete(first, std::align_val_t{storage_alignment});
    }
    template <class T> static constexpr void copy(const T* from, index_t count, T* to) {
        std::copy_n(from, count, to);
    }
    template <class T> static constexpr const T& read(const T* element) { return *element; }
    template <class Tensor> static Tensor on_host(Tensor x) { return x; }
};

/// A formula with no tensors in it is evaluated on the host.
template <> struct memory_traits<any_memory> : memory_traits<host_memory> {};

/// Waits for all that may still be using a kind of memory, which for the host's is nothing.
template <class Memory> TENFOLD_INLINE constexpr void await() noexcept {
    if constexpr (requires { memory_traits<Memory>::await(); }) memory_traits<Memory>::await();
}

/// The tensor that holds a value of X.
template <expression X, class T = value_t<X>>
using tensor_for_t = typename memory_traits<memory_t<X>>::template tensor_type<T, extents_t<X>>;

inline namespace TENFOLD_ABI {

/// The policy of an evaluation that names none.
template <class Memory> inline constexpr auto default_policy = seq;

} // namespace TENFOLD_ABI
} // namespace detail
} // namespace tenfold
