// The elements of a .npy file.
#pragma once

#include <tenfold/io/npy_header.hpp>
#include <tenfold/ops/rearrange.hpp>
#include <tenfold/tensor/factories.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace tenfold {
namespace detail::npy {

template <class T>
concept storable =
    std::integral<T> || simd::one_of<T, float, double, std::complex<float>, std::complex<double>>;

template <storable T>
inline constexpr char kind_code = std::same_as<T, bool>    ? 'b'
                                  : is_complex<T>          ? 'c'
                                  : std::floating_point<T> ? 'f'
                                  : std::is_signed_v<T>    ? 'i'
                                                           : 'u';

inline kind kind_of_code(char code) {
    return code == 'b'   ? kind::boolean
           : code == 'c' ? kind::complex
           : code == 'f' ? kind::floating
                         : kind::integer;
}

// The two stored types that C++ has no safe twin for. A bool's byte may hold any value.
struct stored_bool {
    std::uint8_t bits;
    bool value() const { return bits != 0; }
};
struct stored_half {
    std::uint16_t bits;
    float value() const {
        const int exponent = bits >> 10 & 31, fraction = bits & 1023;
        const float size =
            exponent == 31
                ? std::bit_cast<float>(0x7f800000 | fraction << 13) // infinity or NaN
                : std::ldexp(static_cast<float>(exponent == 0 ? fraction : fraction + 1024),
                             most(exponent, 1) - 25);
        return bits >> 15 != 0 ? -size : size;
    }
};

inline namespace TENFOLD_ABI {

template <class Stored, class T>
void read_as(input_file& in, const header& format, std::span<T> to) {
    const auto read = [&](std::span<Stored> part) {
        in.read(part.data(), static_cast<index_t>(part.size_bytes()), "the data");
        constexpr std::size_t word = is_complex<Stored> ? sizeof(Stored) / 2 : sizeof(Stored);
        const auto bytes = std::as_writable_bytes(part);
        for (std::size_t at = 0; format.is_swapped && at < bytes.size(); at += word)
            std::ranges::reverse(bytes.subspan(at, word));
    };
    if constexpr (std::same_as<Stored, T>) {
        read(to);
    } else {
        std::vector<Stored> chunk;
        for (; !to.empty(); to = to.subspan(chunk.size())) {
            chunk.resize(least(to.size(), 1 << 14));
            read(chunk);
            std::ranges::transform(chunk, to.begin(), [](const Stored& item) {
                if constexpr (storable<Stored>) return simd::convert<T>(item);
                else return simd::convert<T>(item.value());
            });
        }
    }
}

/// Reads the elements if the file holds a Stored, which stands for a Value.
template <class Stored, class Value = Stored, class T>
void read_if(input_file& in, const header& format, std::span<T> to) {
    if constexpr (converts_upward<Value, T>)
        if (format.kind == kind_code<Value> && format.item_size == sizeof(Stored))
            read_as<Stored>(in, format, to);
}

template <class T> void read_elements(input_file& in, const header& format, std::span<T> to) {
    read_if<stored_bool, bool>(in, format, to);
    read_if<stored_half, float>(in, format, to);
    [&]<class... Stored>(type_list<Stored...>) {
        (read_if<Stored>(in, format, to), ...);
    }(type_list<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                std::uint32_t, std::uint64_t, float, double, std::complex<float>,
                std::complex<double>>{});
}

} // namespace TENFOLD_ABI
} // namespace detail::npy

inline namespace TENFOLD_ABI {

/// The shape of the array in a file, for choosing the rank to load it with.
inline std::vector<index_t> npy_shape(const std::filesystem::path& path) {
    detail::input_file in("npy_shape", path);
    const detail::npy::header format = detail::npy::read_header(in);
    return {format.shape.begin(), format.shape.begin() + format.rank};
}

/// Reads a file that NumPy's `save` wrote. Its elements convert to T as in an assignment.
/// Throws io_error, before the tensor is allocated, if the file does not hold such an array.
template <detail::npy::storable T, int Rank>
dynamic_tensor<T, Rank> load_npy(const std::filesystem::path& path) {
    detail::input_file in("load_npy", path);
    const detail::npy::header format = detail::npy::read_header(in);
    if (format.rank != Rank)
        in.refuse("its shape ", detail::number_list{format.shape.begin(), format.rank},
                  " has rank ", format.rank, ", not rank ", Rank);
    if (detail::npy::kind_of_code(format.kind) > detail::kind_of<T>)
        in.refuse("its dtype '", format.descr,
                  "' is of a higher kind than the type asked for; load it as it is, then cast");

    std::array<index_t, std::size_t{Rank}> shape{};
    std::copy_n(format.shape.begin(), Rank, shape.begin());
    if (format.fortran_order) std::ranges::reverse(shape);
    auto result = tenfold::empty<T>(shape);
    detail::npy::read_elements(in, format, std::span<T>(result.begin(), result.end()));
    if constexpr (Rank > 1)
        if (format.fortran_order) return tenfold::transpose(result);
    return result;
}

/// Writes a file that NumPy's `load` reads. If that fails, a file that was there stays as it was.
template <expression X>
    requires detail::npy::storable<detail::value_t<X>>
void save_npy(const std::filesystem::path& path, const X& x) {
    using T = detail::value_t<X>;
    if constexpr (detail::owned_in<X, detail::host_memory>) {
        const std::string header = detail::npy::header_text(
            detail::npy::kind_code<T>, sizeof(T), {shape_of(x).begin(), detail::rank_v<X>});
        detail::output_file out("save_npy", path);
        out.write(header.data(), header.size());
        if (x.data() != nullptr)
            out.write(x.data(), static_cast<std::size_t>(x.size()) * sizeof(T));
        out.commit();
    } else {
        tenfold::save_npy(path, detail::value_on_host(x));
    }
}

} // namespace TENFOLD_ABI
} // namespace tenfold
