// The definitions behind <tenfold/npy.hpp> that depend on no element type.
#pragma once

#include <tenfold/io/input_file.hpp>
#include <tenfold/io/npy_file.hpp>
#include <tenfold/io/npy_header.hpp>
#include <tenfold/io/output_file.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

inline void read_npy(const char* op, const std::filesystem::path& path, const array_reader& read) {
    input_file in(op, path);
    read(in, npy::read_header(in));
}

inline void write_npy(const std::filesystem::path& path, char kind, std::size_t item_size,
                      number_list shape, std::span<const std::byte> elements) {
    const std::string header = npy::header_text(kind, item_size, shape);
    output_file out("save_npy", path);
    out.write(header.data(), header.size());
    out.write(elements.data(), elements.size());
    out.commit();
}

} // namespace tenfold::detail::inline TENFOLD_ABI
