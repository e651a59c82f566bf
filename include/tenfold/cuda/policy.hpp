// The policy that evaluates on a GPU.
#pragma once

#include <tenfold/cuda/dispatch.hpp>
#include <tenfold/tensor/view.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// Elements that an eager op needs for a while, allocated and freed in the stream's order.
template <class T, device_runtime Runtime> class temporary {
  public:
    temporary(const Runtime& runtime, index_t count) : memory_(runtime.allocate(bytes_of(count))) {}

    T* data() const { return reinterpret_cast<T*>(memory_.get()); }

    template <index_t Rank>
    auto view(const array<index_t, Rank>& shape, const array<index_t, Rank>& strides) const {
        using extents_type = dynamic_extents<Rank>;
        return basic_view<T, extents_type, typename Runtime::memory_type>(
            data(), extents_type(shape), strides);
    }
    template <index_t Rank> auto view(const array<index_t, Rank>& shape) const {
        return view(shape, row_major_strides(shape));
    }

  private:
    decltype(std::declval<const Runtime&>().allocate(0)) memory_;

    static index_t bytes_of(index_t count) {
        check_shape("scratch", dims<1>{count}, sizeof(T));
        return count * index_t{sizeof(T)};
    }
};

namespace abi_types {

/// Evaluates asynchronously, in the order of a stream.
template <device_runtime Runtime> struct policy {
    using memory_type = typename Runtime::memory_type;

    Runtime runtime;

    /// The same on another stream than the default one.
    constexpr policy on(typename Runtime::stream_type stream) const { return {{stream}}; }

    /// Waits for the stream, and throws what went wrong in its kernels.
    void synchronize() const { runtime.synchronize(); }

    /// The value of a rank-0 expression. It waits for the stream, and for no other.
    template <expression X>
        requires(rank_v<X> == 0)
    value_t<X> item(const X& x) const {
        const temporary<value_t<X>, Runtime> result(runtime, 1);
        tenfold::assign(*this, result.view(dims<0>{}), x);
        value_t<X> value;
        runtime.read(result.data(), 1, &value);
        return value;
    }

    /// Frees a tensor after the work that is on the stream, without waiting for it.
    template <class Tensor>
        requires owned_in<Tensor, memory_type> && (!std::is_reference_v<Tensor>)
    void release(Tensor&& x) const { // NOLINT(*-missing-std-forward)
        runtime.release(x);
    }

    template <class... Targets, class... Xs>
    void evaluate(const assignment<Targets, Xs>&... all) const {
        gpu::dispatch<Runtime>(execute{runtime}, all...);
    }
    template <class... Targets, class... Xs>
    explanation explain(const assignment<Targets, Xs>&... all) const {
        return gpu::dispatch<Runtime>(explain_schedule, all...);
    }
    template <node X> static stage_result describe_sealed(description& into, const X& tree) {
        return describer<backend<Runtime>>{into}.template result_of<device_lowering>(tree);
    }

  private:
    struct execute {
        const Runtime& runtime;

        void operator()(const schedule& p) const {
            const auto scratch = runtime.allocate(p.g.scratch_bytes);
            for (const bool late : {false, true}) launch_groups(p, late, scratch.get(), &runtime);
        }
    };
};

} // namespace abi_types
using namespace abi_types;

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
