// The memory for one evaluation's intermediate results.
#pragma once

#include <tenfold/cpu/tuning.hpp>

#include <memory>
#include <new>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// All of it is obtained before anything is written, so a failed allocation changes nothing.
template <index_t StackBytes> class scratch {
  public:
    scratch(const graph& g, pool within)
        : heap_(allocate(within == pool::local ? g.scratch_bytes : g.shared_bytes)),
          objects_(g.buffers, within, data()) {
        for (; objects_.count < g.buffer_count; ++objects_.count) {
            const buffer& b = g.buffers[objects_.count];
            if (b.within == within && b.element->construct != nullptr)
                b.element->construct(data() + b.at, b.count);
        }
    }

    std::byte* data() { return heap_ ? heap_.get() : stack_; }

  private:
    static std::byte* allocate(index_t bytes) {
        if (bytes <= StackBytes) return nullptr;
        return static_cast<std::byte*>(
            ::operator new(static_cast<std::size_t>(bytes), std::align_val_t{storage_alignment}));
    }

    struct release {
        void operator()(std::byte* memory) const {
            ::operator delete(memory, std::align_val_t{storage_alignment});
        }
    };

    /// The buffers whose elements have been constructed so far.
    struct live_buffers {
        const buffer* buffers;
        pool within;
        std::byte* memory;
        int count = 0;

        live_buffers(const buffer* first, pool of, std::byte* base)
            : buffers(first), within(of), memory(base) {}
        live_buffers(const live_buffers&) = delete;
        live_buffers& operator=(const live_buffers&) = delete;
        ~live_buffers() {
            for (const buffer& b : std::span(buffers, buffers + count))
                if (b.within == within && b.element->destroy != nullptr)
                    b.element->destroy(memory + b.at, b.count);
        }
    };

    alignas(storage_alignment) std::byte stack_[std::size_t{StackBytes}];
    std::unique_ptr<std::byte, release> heap_;
    live_buffers objects_;
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
