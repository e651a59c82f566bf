// npz and save_npz: .npy files in a zip archive.
#pragma once

#include <tenfold/io/named.hpp>

namespace tenfold {
inline namespace TENFOLD_ABI {

/// An open archive. Copies share it, and threads take turns.
class npz {
  public:
    explicit npz(const std::filesystem::path& path) : open_(open(path)) {}

    /// In the order in which they were saved.
    TENFOLD_ONCE std::vector<std::string> names() const;

    TENFOLD_ONCE std::vector<index_t> shape(std::string_view name) const;

    /// The elements convert to T as in an assignment.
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

/// Writes what NumPy's `savez` does. If that fails, a file that was there stays as it was.
TENFOLD_ONCE void save_npz(const std::filesystem::path& path,
                           const std::vector<named_tensor>& tensors);

template <std::same_as<named_tensor>... Named>
void save_npz(const std::filesystem::path& path, const Named&... tensors) {
    tenfold::save_npz(path, std::vector<named_tensor>{tensors...});
}

} // namespace TENFOLD_ABI
} // namespace tenfold
