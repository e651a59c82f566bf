// Reads the elements of an array in a file, in any of the formats.
#pragma once

#include <tenfold/io/array_format.hpp>
#include <tenfold/ops/rearrange.hpp>
#include <tenfold/tensor/factories.hpp>

#include <algorithm>
#include <functional>
#include <memory>

namespace tenfold::detail {

template <class T>
concept storable = std::integral<T> || float16<T> ||
                   simd::one_of<T, float, double, std::complex<float>, std::complex<double>>;

template <storable T>
inline constexpr char kind_code = std::same_as<T, bool>          ? 'b'
                                  : is_complex<T>                ? 'c'
                                  : std::same_as<T, bfloat16>    ? brain_float
                                  : kind_of<T> == kind::floating ? 'f'
                                  : std::is_signed_v<T>          ? 'i'
                                                                 : 'u';

inline kind kind_of_code(char code) {
    return code == 'b'                          ? kind::boolean
           : code == 'c'                        ? kind::complex
           : code == 'f' || code == brain_float ? kind::floating
                                                : kind::integer;
}

/// A bool's byte in a file may hold any value.
struct stored_bool {
    std::uint8_t bits;
    bool value() const { return bits != 0; }
};

/// Takes the elements of an array, while its file is open at them.
using array_reader = std::function<void(byte_source&, const array_format&)>;

inline namespace TENFOLD_ABI {

template <integer T, integer Stored>
void check_range(const file& in, const array_format& format, std::span<const Stored> values) {
    static constexpr auto lowest = +simd::lowest<T>, highest = +simd::highest<T>;
    const auto is_outside = [](Stored value) {
        return std::cmp_less(+value, lowest) || std::cmp_greater(+value, highest);
    };
    if (const auto found = std::ranges::find_if(values, is_outside); found != values.end())
        in.refuse("its value ", *found, " does not fit the type asked for, which goes from ",
                  lowest, " to ", highest, "; load its dtype '", format.dtype, "' as it is");
}

template <class Stored, class T>
void read_as(byte_source& in, const array_format& format, std::span<T> to) {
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
        constexpr std::size_t longest = 1 << 14;
        const auto buffer = std::make_unique_for_overwrite<Stored[]>(least(to.size(), longest));
        for (std::span<Stored> chunk; !to.empty(); to = to.subspan(chunk.size())) {
            chunk = {buffer.get(), least(to.size(), longest)};
            read(chunk);
            if constexpr (integer<Stored> && integer<T>) check_range<T, Stored>(in, format, chunk);
            std::ranges::transform(chunk, to.begin(), [](const Stored& item) {
                if constexpr (storable<Stored>) return simd::convert<T>(item);
                else return simd::convert<T>(item.value());
            });
        }
    }
}

/// Reads the elements if the file holds a Stored, which stands for a Value.
template <class Stored, class Value = Stored, class T>
void read_if(byte_source& in, const array_format& format, std::span<T> to) {
    if constexpr (converts_upward<Value, T>)
        if (format.kind == kind_code<Value> && format.item_size == sizeof(Stored))
            read_as<Stored>(in, format, to);
}

template <class T>
void read_elements(byte_source& in, const array_format& format, std::span<T> to) {
    read_if<stored_bool, bool>(in, format, to);
    [&]<class... Stored>(type_list<Stored...>) {
        (read_if<Stored>(in, format, to), ...);
    }(type_list<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                std::uint32_t, std::uint64_t, half, bfloat16, float, double, std::complex<float>,
                std::complex<double>>{});
}

/// Its errors come before the tensor is allocated, unless reading fails or a value does not fit.
template <storable T, int Rank>
dynamic_tensor<T, Rank> read_array(byte_source& in, const array_format& format) {
    if (format.rank != Rank)
        in.refuse("its shape ", number_list{format.shape.begin(), format.rank}, " has rank ",
                  format.rank, ", not rank ", Rank);
    if (kind_of_code(format.kind) > kind_of<T>)
        in.refuse("its dtype '", format.dtype,
                  "' is of a higher kind than the type asked for; load it as it is, then cast");

    if (const index_t count = format.checked_bytes(in) / format.item_size;
        !is_addressable(count * index_t{sizeof(T)}))
        in.refuse("its ", count, " elements are more than this machine can address");

    std::array<index_t, std::size_t{Rank}> shape{};
    std::copy_n(format.shape.begin(), Rank, shape.begin());
    if (format.fortran_order) std::ranges::reverse(shape);
    auto result = tenfold::empty<T>(shape);
    read_elements(in, format, std::span<T>(result.begin(), result.end()));
    if constexpr (Rank > 1)
        if (format.fortran_order) return tenfold::transpose(result);
    return result;
}

template <class T, index_t... Es> array_reader reader_into(tensor<T, Es...>& to) {
    return [&](byte_source& in, const array_format& format) {
        to = read_array<T, sizeof...(Es)>(in, format);
    };
}

} // namespace TENFOLD_ABI
} // namespace tenfold::detail
