// The memory for one evaluation's intermediate results.
#pragma once

#include <tenfold/cpu/tuning.hpp>

#include <memory>
#include <new>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// All of it is obtained before anything is written, so a failed allocation changes nothing.
class scratch {
  public:
    explicit scratch(const graph& g)
        : heap_(g.scratch_bytes > stack_bytes ? static_cast<std::byte*>(::operator new(
                                                    static_cast<std::size_t>(g.scratch_bytes),
                                                    std::align_val_t{storage_alignment}))
                                              : nullptr),
          objects_{g.buffers, data()} {
        for (; objects_.count < g.buffer_count; ++objects_.count) {
            const buffer& b = g.buffers[objects_.count];
            if (b.element->construct != nullptr) b.element->construct(data() + b.at, b.count);
        }
    }

    std::byte* data() { return heap_ ? heap_.get() : stack_; }

  private:
    struct release {
        void operator()(std::byte* memory) const {
            ::operator delete(memory, std::align_val_t{storage_alignment});
        }
    };

    /// The buffers whose elements have been constructed so far.
    struct live_buffers {
        const buffer* buffers;
        std::byte* memory;
        int count = 0;

        live_buffers(const buffer* first, std::byte* base) : buffers(first), memory(base) {}
        live_buffers(const live_buffers&) = delete;
        live_buffers& operator=(const live_buffers&) = delete;
        ~live_buffers() {
            for (const buffer& b : std::span(buffers, buffers + count))
                if (b.element->destroy != nullptr) b.element->destroy(memory + b.at, b.count);
        }
    };

    alignas(storage_alignment) std::byte stack_[stack_bytes];
    std::unique_ptr<std::byte, release> heap_;
    live_buffers objects_;
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
