// The definitions behind <tenfold/npz.hpp> that depend on no element type.
#pragma once

#include <tenfold/io/input_file.hpp>
#include <tenfold/io/npy_header.hpp>
#include <tenfold/io/npz_file.hpp>
#include <tenfold/io/output_file.hpp>
#include <tenfold/io/zip.hpp>

#include <map>
#include <mutex>

namespace tenfold::inline TENFOLD_ABI {

struct npz::state {
    index_t bytes;
    detail::zip_input input;
    detail::zip_archive archive;
    std::vector<std::string> names;
    std::map<std::string, zip_uint64_t, std::less<>> numbers;
    std::mutex in_use;

    explicit state(const std::filesystem::path& path)
        : bytes(size_of(path)), input(path), archive({"npz", path}, input) {
        const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(archive.get(), 0));
        for (zip_uint64_t k = 0; k < count; ++k) {
            std::string name = archive.name_of(k);
            if (!name.ends_with(".npy")) continue;
            name.resize(name.size() - 4);
            // As in NumPy, a member that was appended hides an earlier one of its name.
            if (numbers.insert_or_assign(name, k).second) names.push_back(std::move(name));
        }
    }

    static index_t size_of(const std::filesystem::path& path) {
        const detail::input_file whole("npz", path);
        if (whole.bytes_left() == 0) whole.refuse("the file is empty");
        return whole.bytes_left();
    }

    detail::zip_member member(std::string_view name) const {
        const auto found = numbers.find(name);
        if (found == numbers.end()) archive.refuse("it has no tensor called '", name, "'");
        return {archive, bytes, found->second, name};
    }
};

inline std::shared_ptr<npz::state> npz::open(const std::filesystem::path& path) {
    return std::make_shared<state>(path);
}

inline std::vector<std::string> npz::names() const { return open_->names; }

inline std::vector<index_t> npz::shape(std::string_view name) const {
    const std::scoped_lock alone(open_->in_use);
    detail::zip_member in = open_->member(name);
    return detail::npy::read_header(in).extents();
}

inline void npz::open(std::string_view name, const detail::array_reader& read) const {
    const std::scoped_lock alone(open_->in_use);
    detail::zip_member in = open_->member(name);
    read(in, detail::npy::read_header(in));
    in.finish();
}

inline void save_npz(const std::filesystem::path& path, const std::vector<named_tensor>& tensors) {
    detail::check_names("save_npz", tensors);
    for (const named_tensor& each : tensors)
        if (constexpr std::size_t longest = UINT16_MAX - 4; each.name.size() > longest)
            detail::fail<value_error>("save_npz: a name of ", each.name.size(),
                                      " bytes is longer than the format's limit of ", longest);
    detail::output_file out("save_npz", path);
    if (tensors.empty()) { // libzip would delete the file, where this is the end of a directory
        const char end[22] = "PK\5\6";
        out.write(end, sizeof end);
        return out.commit();
    }
    std::vector<std::string> headers;
    headers.reserve(tensors.size());
    detail::zip_archive archive({"save_npz", path}, out.hand_over_draft());
    for (const named_tensor& each : tensors) {
        headers.push_back(detail::npy::header_text(each.kind, each.item_size,
                                                   {each.shape.data(), std::ssize(each.shape)}));
        archive.add(each.name + ".npy", std::as_bytes(std::span(headers.back())), each.bytes);
    }
    archive.close();
    out.commit();
}

} // namespace tenfold::inline TENFOLD_ABI
