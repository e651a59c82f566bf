// Tensors with a run-time element type and rank, for the op database and the oracle's runner.
#pragma once

#include <tenfold/core/error.hpp>
#include <tenfold/core/float16.hpp>

#include <complex>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace values {

using tenfold::index_t;
using shape = std::vector<index_t>;

/// Holds every value of every element type exactly.
using real = long double;
using number = std::complex<real>;

enum class type {
    boolean,
    int8,
    uint8,
    int16,
    int32,
    int64,
    float16,
    bfloat16,
    float32,
    float64,
    complex64
};
using element_types =
    std::tuple<bool, std::int8_t, std::uint8_t, std::int16_t, std::int32_t, std::int64_t,
               tenfold::half, tenfold::bfloat16, float, double, std::complex<float>>;

template <class T>
inline constexpr type type_of = []<class... Ts>(const std::tuple<Ts...>*) {
    static_assert((std::same_as<T, Ts> || ...), "an op gave an unexpected element type");
    int k = 0;
    static_cast<void>(((std::same_as<T, Ts> || (++k, false)) || ...));
    return static_cast<type>(k);
}(static_cast<const element_types*>(nullptr));

const char* name_of(type t);
type type_named(const std::string& name);
int bits_of(type t);
inline bool is_integral(type t) { return t < type::float16; }
inline bool is_float16(type t) { return t == type::float16 || t == type::bfloat16; }

/// What a variable of that type holds after it is given `value`: integers wrap.
number converted(number value, type to);

index_t size_of(const shape& extents);
std::string text_of(const shape& extents);

struct array {
    type element;
    shape extents;
    std::vector<number> items; ///< in row-major order

    int rank() const { return static_cast<int>(extents.size()); }
};

/// The elements as their own type, in an allocation of exactly their size.
std::shared_ptr<const void> encode(type element, const std::vector<number>& items);
array decode(type element, shape extents, const void* data);

/// What a call gave: its results, or the class of its error, such as "shape".
struct outcome {
    std::vector<array> results;
    std::string error;

    template <class Tensor> void add(const Tensor& x) {
        const auto extents = x.shape();
        add(type_of<typename Tensor::value_type>, extents.data(), extents.size(), x.data());
    }
    void add(type element, const index_t* extents, std::size_t rank, const void* data);
};

outcome attempt(const std::function<void(outcome&)>& call);

/// An element may differ from e by eps * (relative * |e| + absolute), plus the smallest normal
/// number unless both are 0. Integers, infinities and the places of NaN must match. A 16-bit float
/// must be the rounding of a float that would do.
struct tolerance {
    real relative = 0, absolute = 0;
    bool signed_zeros = true;
};
inline constexpr tolerance exact{}, exact_but_for_zeros{0, 0, false}, few_ulp{8, 0},
    near_one_or_few_ulp{16, 16, false}, accumulated{256, 256, false};

/// The first difference, or nothing.
std::string difference(const outcome& got, const outcome& expected, const tolerance& allowed);

} // namespace values
