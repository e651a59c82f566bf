// The memory of one evaluation: its graph, its plan and its scratch.
#pragma once

#include <tenfold/core/error.hpp>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <algorithm>
#include <memory>
#include <new>

namespace tenfold::detail {

/// Page faults take longer than most formulas on large new memory, and huge pages have few.
inline void ask_for_huge_pages([[maybe_unused]] void* first, [[maybe_unused]] index_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr index_t huge_page = 2 << 20;
    if (const index_t skipped = -address_of(first) & (huge_page - 1); bytes >= 2 * huge_page)
        madvise(static_cast<std::byte*>(first) + skipped,
                static_cast<std::size_t>((bytes - skipped) & -huge_page), MADV_HUGEPAGE);
#endif
}

/// Whether the system has yet to supply the page at an address.
inline bool is_untouched([[maybe_unused]] index_t address) {
#if defined(__linux__) && defined(__x86_64__)
    unsigned char is_resident = 1; // NOLINTNEXTLINE(*-no-int-to-ptr)
    return mincore(reinterpret_cast<void*>(address & -4096), 1, &is_resident) == 0 &&
           is_resident % 2 == 0;
#else
    return false;
#endif
}

/// Hands out a buffer, and then blocks from the heap. It frees nothing until it ends.
class arena {
  public:
    arena() = default;
    arena(std::byte* first, index_t bytes) : next_(first), end_(first + bytes) {}
    arena(const arena&) = delete;
    arena& operator=(const arena&) = delete;
    ~arena() {
        if (duties_ != nullptr) end_all(duties_);
    }

    std::byte* allocate(index_t bytes, index_t alignment = storage_alignment) {
        const index_t padding = -address_of(next_) & (alignment - 1);
        if (bytes > end_ - next_ - padding) [[unlikely]]
            return from_heap(bytes);
        return std::exchange(next_, next_ + padding + bytes) + padding;
    }

    /// Makes sure of so many more bytes, and returns false if the heap does not have them.
    bool secure(index_t bytes) {
        if (bytes <= end_ - next_) return true;
        if (!is_addressable(header + bytes)) return false;
        void* const block =
            ::operator new(static_cast<std::size_t>(header + bytes), aligned, std::nothrow);
        if (block == nullptr) return false;
        next_ = adopt(block);
        end_ = next_ + bytes;
        return true;
    }

    /// Uninitialised.
    template <class T> T* take(index_t count = 1) {
        static_assert(alignof(T) <= storage_alignment);
        // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
        return reinterpret_cast<T*>(allocate(count * index_t{sizeof(T)}, alignof(T)));
    }

    /// An object that lives as long as the arena.
    template <class T, class... Args> T* make(Args&&... args) {
        if constexpr (std::is_trivially_destructible_v<T>) {
            return new (take<T>()) T{std::forward<Args>(args)...};
        } else {
            duty* const added = take<duty>();
            T* const made = new (take<T>()) T{std::forward<Args>(args)...};
            duties_ = new (added) duty{duties_, made, [](void* x) { static_cast<T*>(x)->~T(); }};
            return made;
        }
    }

  private:
    struct duty {
        const duty* earlier;
        void* object;
        void (*end)(void* object);
    };

    std::byte *next_ = nullptr, *end_ = nullptr;
    const duty* duties_ = nullptr;

    [[gnu::noinline]] static void end_all(const duty* last) noexcept {
        while (last != nullptr) {
            const duty now = *last; // it may free itself
            now.end(now.object);
            last = now.earlier;
        }
    }

    static constexpr index_t header = storage_alignment;
    static constexpr std::align_val_t aligned{storage_alignment};

    /// Takes on a block from the heap, and returns what follows its header.
    std::byte* adopt(void* block) {
        duties_ = new (block) duty{duties_, block, [](void* x) { ::operator delete(x, aligned); }};
        return static_cast<std::byte*>(block) + header;
    }

    [[gnu::noinline]] std::byte* from_heap(index_t bytes) {
        constexpr index_t least_bytes = 32 << 10;
        const index_t size = most(bytes, least_bytes);
        if (!is_addressable(header + size))
            fail<shape_error>("scratch: ", size, " bytes are more than this machine can address");
        std::byte* const first =
            adopt(::operator new(static_cast<std::size_t>(header + size), aligned));
        ask_for_huge_pages(first, size);
        if (bytes < least_bytes) {
            next_ = first + bytes;
            end_ = first + size;
        }
        return first;
    }
};

template <index_t Bytes> class stack_arena : public arena {
  public:
    stack_arena() : arena(room_, Bytes) {}

  private:
    alignas(storage_alignment) std::byte room_[std::size_t{Bytes}];
};

/// Makes room for one more item in a list in an arena. Its capacity is implied by its length.
template <class T> void make_room(arena& memory, T*& items, int count) {
    if (count == 0) items = memory.take<T>(16);
    else if (count >= 16 && (count & (count - 1)) == 0)
        items = std::copy_n(items, count, memory.take<T>(2 * index_t{count})) - count;
}

} // namespace tenfold::detail
