// load_npy, npy_shape and save_npy.
#pragma once

#include <tenfold/io/array_data.hpp>
#include <tenfold/io/npy_header.hpp>
#include <tenfold/io/output_file.hpp>

namespace tenfold {
inline namespace TENFOLD_ABI {

/// The shape of the array in a file, for choosing the rank to load it with.
inline std::vector<index_t> npy_shape(const std::filesystem::path& path) {
    detail::input_file in("npy_shape", path);
    return detail::npy::read_header(in).extents();
}

/// Reads a file that NumPy's `save` wrote. Its elements convert to T as in an assignment.
/// Throws io_error, before the tensor is allocated, if the file does not hold such an array.
template <detail::storable T, int Rank>
dynamic_tensor<T, Rank> load_npy(const std::filesystem::path& path) {
    detail::input_file in("load_npy", path);
    return detail::read_array<T, Rank>(in, detail::npy::read_header(in));
}

/// Writes a file that NumPy's `load` reads. If that fails, a file that was there stays as it was.
template <expression X>
    requires detail::storable<detail::value_t<X>>
void save_npy(const std::filesystem::path& path, const X& x) {
    using T = detail::value_t<X>;
    if constexpr (detail::owned_in<X, detail::host_memory>) {
        const std::string header = detail::npy::header_text(
            detail::kind_code<T>, sizeof(T), {detail::shape_of(x).begin(), detail::rank_v<X>});
        detail::output_file out("save_npy", path);
        out.write(header.data(), header.size());
        out.write(x.data(), static_cast<std::size_t>(x.size()) * sizeof(T));
        out.commit();
    } else {
        tenfold::save_npy(path, detail::value_on_host(x));
    }
}

} // namespace TENFOLD_ABI
} // namespace tenfold
