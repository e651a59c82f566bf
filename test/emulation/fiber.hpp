// A function with a stack of its own, which runs only while it is resumed.
#pragma once

#include <sanitizer/common_interface_defs.h>
#include <ucontext.h>

#include <cstddef>
#include <functional>
#include <memory>

// Null without AddressSanitizer, which has to know which stack is in use.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber

namespace emulation {

class fiber {
  public:
    /// `body` must never return.
    explicit fiber(std::function<void()> body) : body_(std::move(body)) {
        getcontext(&own_.registers);
        own_.registers.uc_stack = {.ss_sp = stack_.get(), .ss_flags = 0, .ss_size = stack_bytes};
        makecontext(&own_.registers, enter, 0);
    }
    fiber(const fiber&) = delete;

    void resume() {
        resumed_ = this;
        change(caller_, own_);
    }
    void suspend() { change(own_, caller_); }

  private:
    static constexpr std::size_t stack_bytes = 128 << 10;

    struct context {
        ucontext_t registers;
        const void* stack;
        std::size_t size;
    };

    static inline fiber* resumed_ = nullptr;
    std::function<void()> body_;
    std::unique_ptr<std::byte[]> stack_ = std::make_unique_for_overwrite<std::byte[]>(stack_bytes);
    context own_{{}, stack_.get(), stack_bytes}, caller_{};

    static void enter() {
        arrive(nullptr, resumed_->caller_);
        resumed_->body_();
    }
    static void change(context& from, context& to) {
        void* frames = nullptr;
        if (__sanitizer_start_switch_fiber != nullptr)
            __sanitizer_start_switch_fiber(&frames, to.stack, to.size);
        swapcontext(&from.registers, &to.registers);
        arrive(frames, to);
    }
    static void arrive(void* frames, context& left) {
        if (__sanitizer_finish_switch_fiber != nullptr)
            __sanitizer_finish_switch_fiber(frames, &left.stack, &left.size);
    }
};

} // namespace emulation
