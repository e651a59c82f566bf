// load_npy, npy_shape and save_npy.
#pragma once

#include <tenfold/io/array_data.hpp>

/// @page files Files and printing
/// Elements are bools, integers, floats up to `double`, and the complex types of `float` and
/// `double`. `<tenfold/npz.hpp>` needs libzip 1.4 and `-lzip`, and `<tenfold/safetensors.hpp>`
/// nlohmann/json 3.8. [The guide](../files.md) has the formats' limits.

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

TENFOLD_ONCE void read_npy(const char* op, const std::filesystem::path& path,
                           const array_reader& read);
TENFOLD_ONCE void write_npy(const std::filesystem::path& path, char kind, std::size_t item_size,
                            number_list shape, std::span<const std::byte> elements);

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// @family opening
/// @throws io_error if the file cannot be read, or is truncated, inconsistent or past a limit.

/// @family loading
/// The elements convert to T as in an assignment.
/// @throws io_error if a tensor's rank differs, if its elements are of a higher kind than T, or if
/// an integer does not fit T.

/// @family saving
/// Neither a failure nor a crash damages a file that was there.
/// @throws io_error if the file cannot be written.

/// The shape of the array in a file, for choosing the rank to load it with.
/// @like opening
inline std::vector<index_t> npy_shape(const std::filesystem::path& path) {
    std::vector<index_t> shape;
    detail::read_npy("npy_shape", path,
                     [&](detail::byte_source&, const detail::array_format& format) {
                         shape = format.extents();
                     });
    return shape;
}

/// Reads a file that NumPy's `save` wrote: of version 1 to 3, in either byte order, and in
/// Fortran's order too.
/// @like opening loading
template <detail::storable T, int Rank>
dynamic_tensor<T, Rank> load_npy(const std::filesystem::path& path) {
    dynamic_tensor<T, Rank> result;
    detail::read_npy("load_npy", path, detail::reader_into(result));
    return result;
}

/// Writes a file of version 1, which NumPy's `load` reads.
/// @like saving
template <expression X>
    requires detail::storable<detail::value_t<X>>
void save_npy(const std::filesystem::path& path, const X& x) {
    using T = detail::value_t<X>;
    if constexpr (detail::owned_in<X, detail::host_memory>) {
        detail::write_npy(path, detail::kind_code<T>, sizeof(T),
                          {detail::shape_of(x).begin(), detail::rank_v<X>},
                          std::as_bytes(std::span<const T>(x.begin(), x.end())));
    } else {
        tenfold::save_npy(path, detail::value_on_host(x));
    }
}

} // namespace TENFOLD_ABI
} // namespace tenfold
