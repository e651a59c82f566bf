// The CUDA back end: `cuda` under nvcc, else `cuda_emulated`.
#pragma once

#include "cuda/device.hpp"
#include "op.hpp"

#include <map>

namespace opdb::inline OPDB_NAMESPACE {

struct backend {
    static constexpr std::array names{device::name};

    std::string_view name;
    std::remove_const_t<decltype(device::policy)> policy{};

#ifdef __CUDACC__
    std::map<const operand*, thrust::device_vector<std::uint8_t>> copies{};

    template <class T> thrust::device_ptr<const T> place(const operand& x) {
        const auto* const first = static_cast<const std::uint8_t*>(x.memory.get());
        const auto& copy = copies.try_emplace(&x, first, first + x.span * sizeof(T)).first->second;
        return thrust::device_ptr<const T>(reinterpret_cast<const T*>(copy.data().get()) +
                                           x.offset);
    }
#else
    template <class T> auto place(const operand& x) const {
        return emulation::pointer<const T>(static_cast<const T*>(x.memory.get()) + x.offset);
    }
#endif

    template <tenfold::expression X> void fetch(const X& x, run& into) const {
        into.add(device::get(x));
    }

    template <tenfold::expression X> bool supports(const X& x) const {
        return tenfold::explain(policy, x).launches > 0;
    }
};

} // namespace opdb::inline OPDB_NAMESPACE
