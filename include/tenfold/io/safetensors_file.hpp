// safetensors and save_safetensors.
#pragma once

#include <tenfold/io/named.hpp>
#include <tenfold/io/safetensors_header.hpp>

#include <mutex>

namespace tenfold {
inline namespace TENFOLD_ABI {

/// An open file, whose header has been checked. Copies share it, and threads take turns.
class safetensors {
  public:
    explicit safetensors(const std::filesystem::path& path)
        : open_(std::make_shared<state>(path)) {}

    /// In ascending order.
    std::vector<std::string> names() const {
        std::vector<std::string> all;
        for (const auto& each : open_->records) all.push_back(each.first);
        return all;
    }

    std::vector<index_t> shape(std::string_view name) const { return find(name).format.extents(); }

    /// The elements convert to T as in an assignment.
    template <detail::storable T, int Rank>
    dynamic_tensor<T, Rank> load(std::string_view name) const {
        const auto& [format, offsets] = find(name);
        const std::scoped_lock alone(open_->turn);
        detail::input_file in(open_->whole, name, open_->data_at + offsets[0],
                              offsets[1] - offsets[0]);
        if (format.kind == 0)
            in.refuse("its dtype '", format.dtype,
                      "' is not a bool, an integer, or a float of 16 bits or more");
        return detail::read_array<T, Rank>(in, format);
    }

  private:
    struct state {
        detail::input_file whole;
        index_t data_at = whole.bytes_left();
        detail::safe::record_map records = detail::safe::read_header(whole);
        std::mutex turn;

        explicit state(const std::filesystem::path& path) : whole("safetensors", path) {
            data_at -= whole.bytes_left();
        }
    };
    std::shared_ptr<state> open_;

    const detail::safe::record& find(std::string_view name) const {
        const auto found = open_->records.find(name);
        if (found == open_->records.end())
            open_->whole.refuse("it has no tensor called '", name, "'");
        return found->second;
    }
};

/// Writes a file that the safetensors package reads. If that fails, a file that was there stays as
/// it was.
inline void save_safetensors(const std::filesystem::path& path, std::vector<named_tensor> tensors) {
    constexpr const char* op = "save_safetensors";
    using json = nlohmann::json;
    if (std::endian::native != std::endian::little)
        detail::fail<io_error>(op, ": the format is little-endian, and this processor is not");
    detail::check_names(op, tensors);
    // With the widest first, each is aligned.
    std::ranges::sort(tensors, [](const named_tensor& a, const named_tensor& b) {
        return std::tie(b.item_size, a.name) < std::tie(a.item_size, b.name);
    });
    json header = json::object();
    std::size_t done = 0;
    for (const named_tensor& each : tensors) {
        const auto* type = std::ranges::find_if(detail::safe::dtypes, [&](const auto& known) {
            return known.kind == each.kind && std::cmp_equal(known.size, each.item_size);
        });
        if (type == std::end(detail::safe::dtypes))
            detail::fail<value_error>(op, ": '", each.name, "': the format has no complex<double>");
        if (each.name == detail::safe::metadata_key)
            detail::fail<value_error>(op, ": the format reserves the name ", each.name);
        header[each.name] = {{"dtype", type->name},
                             {"shape", each.shape},
                             {"data_offsets", {done, done + each.bytes.size()}}};
        done += each.bytes.size();
    }
    // Its other way of reporting this is an exception, which may be switched off.
    std::string text = header.dump(-1, ' ', false, json::error_handler_t::ignore);
    if (text != header.dump(-1, ' ', false, json::error_handler_t::replace))
        detail::fail<value_error>(op, ": a name is not valid UTF-8");
    text.append(-text.size() % 8, ' ');
    if (std::ssize(tensors) > detail::safe::max_tensors ||
        std::ssize(text) > detail::safe::max_header_bytes)
        detail::fail<value_error>(op, ": the limits are ", detail::safe::max_tensors,
                                  " tensors and a header of ", detail::safe::max_header_bytes,
                                  " bytes");

    const std::uint64_t length = text.size();
    detail::output_file out(op, path);
    out.write(&length, sizeof length);
    out.write(text.data(), text.size());
    for (const named_tensor& each : tensors) out.write(each.bytes.data(), each.bytes.size());
    out.commit();
}

template <std::same_as<named_tensor>... Named>
void save_safetensors(const std::filesystem::path& path, const Named&... tensors) {
    tenfold::save_safetensors(path, std::vector<named_tensor>{tensors...});
}

} // namespace TENFOLD_ABI
} // namespace tenfold
