// safetensors and save_safetensors.
#pragma once

#include <tenfold/io/named.hpp>

#include <map>

/// @page files

namespace tenfold {
inline namespace TENFOLD_ABI {

/// An open file, whose header has been checked. A path that ends in `.json` is an index, whose
/// shards open as one file; they must be in its folder, or below. Copies share it and keep it open,
/// and threads take turns.
/// @like opening
class safetensors {
  public:
    explicit safetensors(const std::filesystem::path& path) : open_(open(path)) {}

    /// In ascending order.
    TENFOLD_ONCE std::vector<std::string> names() const;

    /// The extents of a tensor, for choosing its rank.
    /// @throws io_error if no tensor has that name.
    TENFOLD_ONCE std::vector<index_t> shape(std::string_view name) const;

    /// Numbers are read as their text, and lists and objects are left out. A sharded model has that
    /// of its index, and whatever its shards add.
    TENFOLD_ONCE std::map<std::string, std::string> metadata() const;

    /// Reads one tensor.
    /// @like loading
    /// @throws io_error if it has 8-bit floats.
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

/// Writes a file that the safetensors package reads.
/// @like saving
/// @throws value_error if a name is repeated or `__metadata__`, or has a null character; if a name
/// or the metadata is not UTF-8; if elements are `complex<double>`; or past a limit.
TENFOLD_ONCE void save_safetensors(const std::filesystem::path& path,
                                   std::vector<named_tensor> tensors,
                                   const std::map<std::string, std::string>& metadata = {});

template <std::same_as<named_tensor>... Named>
void save_safetensors(const std::filesystem::path& path, const Named&... tensors) {
    tenfold::save_safetensors(path, std::vector<named_tensor>{tensors...});
}

} // namespace TENFOLD_ABI
} // namespace tenfold
