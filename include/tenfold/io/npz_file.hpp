// npz and save_npz: .npy files in a zip archive.
#pragma once

#include <tenfold/io/named.hpp>

/// @page files

namespace tenfold {
inline namespace TENFOLD_ABI {

/// An open .npz archive, compressed or not. Copies share it and keep it open, and threads take
/// turns.
/// @like opening
class npz {
  public:
    explicit npz(const std::filesystem::path& path) : open_(open(path)) {}

    /// In the order in which they were saved. Members that are not .npy are left out.
    TENFOLD_ONCE std::vector<std::string> names() const;

    /// The extents of a tensor, for choosing its rank.
    /// @throws io_error if no tensor has that name.
    TENFOLD_ONCE std::vector<index_t> shape(std::string_view name) const;

    /// Reads one tensor. A wrong checksum shows only now.
    /// @like loading
    template <detail::storable T, int Rank>
    dynamic_tensor<T, Rank> load(std::string_view name) const {
        dynamic_tensor<T, Rank> result;
        open(name, detail::reader_into(result));
        return result;
    }

  private:
    struct state;
    std::shared_ptr<state> open_;

    TENFOLD_ONCE static std::shared_ptr<state> open(const std::filesystem::path& path);

    TENFOLD_ONCE void open(std::string_view name, const detail::array_reader& read) const;
};

/// Writes what NumPy's `savez` does, without compression, to a regular file.
/// @like saving
/// @throws value_error if a name is repeated, has a null character, or has over 65,531 bytes.
TENFOLD_ONCE void save_npz(const std::filesystem::path& path,
                           const std::vector<named_tensor>& tensors);

template <std::same_as<named_tensor>... Named>
void save_npz(const std::filesystem::path& path, const Named&... tensors) {
    tenfold::save_npz(path, std::vector<named_tensor>{tensors...});
}

} // namespace TENFOLD_ABI
} // namespace tenfold
