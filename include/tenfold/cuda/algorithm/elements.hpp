// elements: an expression as a range for Thrust and CUB.
#pragma once

#include <tenfold/cuda/kernels/reader.hpp>
#include <tenfold/cuda/policy.hpp>

/// @page cuda

namespace tenfold {
namespace detail::inline TENFOLD_ABI::gpu {

namespace abi_types {

/// As with `key_of`, the iterators' type does not show what they call.
template <class F> struct hidden_call {
    struct type {
        F f;
        TENFOLD_DEVICE std::invoke_result_t<const F&, index_t> operator()(index_t k) const {
            return f(k);
        }
    };
};

/// Its iterators compute an element whenever they are read, which only device code may do. They
/// are valid for as long as the range.
template <device_runtime Runtime, node X> class element_range {
    static_assert(
        std::same_as<on_device_t<formula_t<device_lowering, X>>, formula_t<device_lowering, X>>,
        "tenfold: a kernel cannot use std::complex, so elements takes no formula that has it; "
        "evaluate that first");
    using reader =
        element_reader<formula_t<device_lowering, X>, most(rank_v<X>, 1), indirections_of<X>>;

  public:
    using value_type = value_t<X>;

    element_range([[maybe_unused]] const Runtime& runtime, X x)
        : x_(std::move(x)), read_(lower_formula<device_lowering>(x_)) {
        if constexpr (!statically_empty<X>)
            if (!x_.empty()) prepare(runtime);
    }

    auto begin() const { return Runtime::iterator_over(typename hidden_call<reader>::type{read_}); }
    auto end() const { return begin() + size(); }
    index_t size() const { return x_.size(); }
    [[nodiscard]] bool empty() const { return x_.empty(); }

  private:
    X x_; ///< it may own its operands
    reader read_;
    std::shared_ptr<std::byte> scratch_;

    /// Runs every stage that the formula reads. A row-major destination fixes the order of loops.
    void prepare(const Runtime& runtime) {
        stack_arena<planning_bytes> memory;
        graph g{memory};
        description d{g};
        describer<backend<Runtime>> walk{d};
        walk.add_sealed_parts(x_);
        const stage_result result = walk.template add_map<device_lowering>(x_);
        walk.write(result, shape_of(x_),
                   unallocated<value_type, typename Runtime::memory_type>(extents_of(x_)));
        count_readers(g);
        // A second reader keeps a stage out of the root's launch, which never comes.
        for (const operand& o : g[result.stage].inputs())
            if (o.from == source::stage) ++g[o.stage].readers;
        const schedule p = find_groups(g, Runtime::shared_limit);
        shape_launches(p, result.stage);
        scratch_ = runtime.allocate(g.scratch_bytes);
        launch_groups(p, false, scratch_.get(), &runtime);
        read_.locate(p, result.stage, scratch_.get(), runtime.faults());
    }
};

} // namespace abi_types

} // namespace detail::inline TENFOLD_ABI::gpu

inline namespace TENFOLD_ABI {

/// The elements of a device expression in row-major order. Its reductions, scans and joins run now,
/// on the policy's stream; the rest is computed by whichever kernel reads an iterator.
/// @call elements([policy], expression x)
template <detail::gpu::device_runtime Runtime, expression X>
auto elements(const detail::gpu::policy<Runtime>& policy, X&& x) {
    static_cast<void>(detail::joint_memory<detail::memory_t<X>, typename Runtime::memory_type>{});
    return detail::gpu::element_range<Runtime, detail::held_t<X>>(policy.runtime,
                                                                  detail::hold(std::forward<X>(x)));
}

} // namespace TENFOLD_ABI
} // namespace tenfold
