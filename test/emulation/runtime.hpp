// The twin of cuda/runtime/runtime.hpp on the host. Plans and kernel bodies are the real ones; what
// CUB, cuBLAS and cuFFT do is done by plain loops.
#pragma once

#include "memory.hpp"
#include "threads.hpp"

#include <tenfold/cuda/algorithm/elements.hpp>
#include <tenfold/cuda/algorithm/matmul.hpp>
#include <tenfold/cuda/algorithm/nonzero.hpp>
#include <tenfold/cuda/algorithm/scatter.hpp>
#include <tenfold/cuda/algorithm/signal.hpp>
#include <tenfold/cuda/algorithm/sort.hpp>
#include <tenfold/cuda/algorithm/temporaries.hpp>
#include <tenfold/cuda/algorithm/update_where.hpp>
#include <tenfold/signal/fft.hpp>
#include <tenfold/signal/filters.hpp>

#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace emulation::inline TENFOLD_ABI {

using tenfold::index_t;
namespace gpu = tenfold::detail::gpu;

struct host_runtime {
    using memory_type = memory;
    using stream_type = std::nullptr_t;
    static constexpr int shared_limit = 96 << 10;
    static constexpr std::size_t parameter_limit = 16
                                                   << 10; // less than CUDA's, so that tests pass it

    stream_type stream = nullptr;
    tenfold::detail::fault_record* trap = nullptr;

    static auto allocate(index_t bytes) {
        auto deleter = [](std::byte* first) { ::operator delete(first); };
        const auto size = static_cast<std::size_t>(bytes);
        return std::unique_ptr<std::byte, decltype(deleter)>(
            static_cast<std::byte*>(std::memset(::operator new(size), 0xf7, size)));
    }

    static inline tenfold::detail::fault_record reported{};
    tenfold::detail::fault_record* faults() const { return trap != nullptr ? trap : &reported; }
    static void synchronize() { gpu::throw_faults(reported); }

    template <class T> static void read(const T* from, index_t count, T* to) {
        synchronize();
        std::copy_n(from, count, to);
    }
    static bool names_stream() { return false; }
    template <class Tensor> static void release(Tensor& x) {
        static_cast<void>(Tensor(std::move(x)));
    }
    template <class Tensor> static void try_release(Tensor& x) { release(x); }

    template <class Body> static void launch(const gpu::grid& size, const Body& body) {
        require(size.threads <= gpu::block_threads && size.shared_bytes <= shared_limit,
                "a block is within the limits");
        run_blocks(size.blocks, size.threads, size.shared_bytes,
                   {&body, [](const void* closure, const host_thread& thread) {
                        (*static_cast<const Body*>(closure))(thread);
                    }});
    }

    template <class F> static auto iterator_over(const F& f) {
        return boost::make_transform_iterator(boost::make_counting_iterator(index_t{0}), f);
    }

    template <class Write>
    static void select(const bool* flags, index_t count, const Write& write) {
        for (index_t k = 0, found = 0; k < count; ++k)
            if (flags[k]) write(found++, k);
    }

    template <std::unsigned_integral Key>
    static void sort(const Key* keys, Key* sorted_keys, const index_t* values,
                     index_t* sorted_values, index_t lines, index_t length, int bits) {
        index_t* const order = sorted_values;
        std::iota(order, order + lines * length, index_t{0});
        const std::uint64_t low = ~std::uint64_t{0} >> (64 - bits);
        for (index_t at = 0; at < lines * length; at += length)
            std::ranges::sort(order + at, order + at + length, {},
                              [&](index_t k) { return std::pair(keys[k] & low, k); });
        for (index_t k = 0; k < lines * length; ++k) {
            sorted_keys[k] = keys[order[k]];
            sorted_values[k] = values[order[k]];
        }
    }
};

template <class T> void gemm(const host_runtime&, const gpu::gemm_call<T>& call) {
    const auto& [a, b, out, m, n, k, count] = call;
    require(a.leading >= (a.is_transposed ? k : m) && b.leading >= (b.is_transposed ? n : k) &&
                out.leading >= m && !out.is_transposed && a.step >= 0 && b.step >= 0 &&
                out.step >= 0,
            "the arguments are valid for cuBLAS");
    const auto at = [](const auto& x, index_t matrix, index_t i, index_t j) -> auto& {
        return x.data[matrix * x.step + (x.is_transposed ? j + i * x.leading : i + j * x.leading)];
    };
    for (index_t cell = 0; cell < count * n * m; ++cell) {
        const index_t matrix = cell / (m * n), i = cell % m, j = cell / m % n;
        T& total = at(out, matrix, i, j) = 0;
        for (index_t l = 0; l < k; ++l) total += at(a, matrix, i, l) * at(b, matrix, l, j);
    }
}

template <class In, class Out>
void fourier(const host_runtime&, const gpu::fourier_call<In, Out>& call) {
    using namespace tenfold::detail;
    using exact = std::complex<double>;
    const index_t n = call.length, taken = is_complex<Out> ? n : n / 2 + 1,
                  given = is_complex<In> ? n : n / 2 + 1;
    const auto roots = std::make_unique<exact[]>(static_cast<std::size_t>(n));
    for (index_t k = 0; k < n; ++k)
        roots.get()[k] = std::polar(1.0, (call.is_inverse ? 2 : -2) * std::numbers::pi *
                                             static_cast<double>(k) / static_cast<double>(n));
    for (index_t cell = 0; cell < call.lines * given; ++cell) {
        const In* const x = call.from + cell / given * taken;
        exact total = 0;
        for (index_t j = 0; j < n; ++j)
            total += (j < taken ? exact(x[j]) : std::conj(exact(x[n - j]))) *
                     roots.get()[j * (cell % given) % n];
        call.to[cell] = simd::convert<Out>(total);
    }
    if constexpr (!is_complex<Out>) std::fill_n(call.from, call.lines * taken, In(NAN));
}

/// The twin of `ten::gpu`.
inline constexpr gpu::policy<host_runtime> policy{};

} // namespace emulation::inline TENFOLD_ABI

template <>
inline constexpr auto tenfold::detail::default_policy<emulation::memory> = emulation::policy;
