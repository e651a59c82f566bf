// safetensors and save_safetensors.
#pragma once

#include <tenfold/io/named.hpp>

#include <map>

namespace tenfold {
inline namespace TENFOLD_ABI {

/// An open file, whose header has been checked, or all the shards that a .json index lists. Copies
/// share them, and threads take turns.
class safetensors {
  public:
    explicit safetensors(const std::filesystem::path& path) : open_(open(path)) {}

    /// In ascending order.
    TENFOLD_ONCE std::vector<std::string> names() const;

    TENFOLD_ONCE std::vector<index_t> shape(std::string_view name) const;

    /// Of a sharded model: that of the index, and whatever the shards add.
    TENFOLD_ONCE std::map<std::string, std::string> metadata() const;

    /// The elements convert to T as in an assignment, but an integer must fit.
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

/// Writes a file that the safetensors package reads. If that fails, a file that was there stays as
/// it was.
TENFOLD_ONCE void save_safetensors(const std::filesystem::path& path,
                                   std::vector<named_tensor> tensors,
                                   const std::map<std::string, std::string>& metadata = {});

template <std::same_as<named_tensor>... Named>
void save_safetensors(const std::filesystem::path& path, const Named&... tensors) {
    tenfold::save_safetensors(path, std::vector<named_tensor>{tensors...});
}

} // namespace TENFOLD_ABI
} // namespace tenfold
