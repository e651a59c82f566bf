// The definitions behind <tenfold/safetensors.hpp> that depend on no element type.
#pragma once

#include <tenfold/io/output_file.hpp>
#include <tenfold/io/safetensors_file.hpp>
#include <tenfold/io/safetensors_header.hpp>
#include <tenfold/io/safetensors_index.hpp>

#include <mutex>

namespace tenfold::inline TENFOLD_ABI {

struct safetensors::state {
    struct shard {
        detail::input_file whole;
        index_t data_at = whole.bytes_left();
        detail::safe::header header = detail::safe::read_header(whole);

        explicit shard(const std::filesystem::path& path) : whole("safetensors", path) {
            data_at -= whole.bytes_left();
        }
    };
    struct place {
        const shard* holder;
        const detail::safe::record* record;
    };

    detail::file origin;
    std::map<std::string, shard> shards;
    std::map<std::string_view, place> places;
    detail::safe::text_map metadata;
    std::mutex in_use;

    explicit state(const std::filesystem::path& path) : origin("safetensors", path) {
        if (path.extension() == ".json") {
            open_shards(path);
        } else {
            const shard& only = shards.try_emplace({}, path).first->second;
            for (const auto& [name, record] : only.header.records) places[name] = {&only, &record};
        }
        for (auto& each : shards) metadata.merge(each.second.header.metadata);
    }

    void open_shards(const std::filesystem::path& path) {
        detail::input_file in("safetensors", path);
        detail::safe::shard_index index(in);
        metadata = std::move(index.metadata);
        for (const auto& [name, file] : index.shards) {
            const shard& holder = shards.try_emplace(file, path.parent_path() / file).first->second;
            const auto found = holder.header.records.find(name);
            if (found == holder.header.records.end())
                origin.part_called(name).refuse("it is not in its shard ", file);
            places[found->first] = {&holder, &found->second};
        }
    }

    place find(std::string_view name) const {
        const auto found = places.find(name);
        if (found == places.end()) origin.refuse("it has no tensor called '", name, "'");
        return found->second;
    }
};

inline std::shared_ptr<safetensors::state> safetensors::open(const std::filesystem::path& path) {
    return std::make_shared<state>(path);
}

inline std::vector<std::string> safetensors::names() const {
    std::vector<std::string> all;
    all.reserve(open_->places.size());
    for (const auto& each : open_->places) all.emplace_back(each.first);
    return all;
}

inline std::vector<index_t> safetensors::shape(std::string_view name) const {
    return open_->find(name).record->format.extents();
}

inline std::map<std::string, std::string> safetensors::metadata() const { return open_->metadata; }

inline void safetensors::open(std::string_view name, const detail::array_reader& read) const {
    const auto [holder, record] = open_->find(name);
    const auto& [format, offsets] = *record;
    const std::scoped_lock alone(open_->in_use);
    detail::input_file in(holder->whole, name, holder->data_at + offsets[0],
                          offsets[1] - offsets[0]);
    if (format.kind == 0)
        in.refuse("its dtype '", format.dtype,
                  "' is not a bool, an integer, or a float of 16 bits or more");
    read(in, format);
}

inline void save_safetensors(const std::filesystem::path& path, std::vector<named_tensor> tensors,
                             const std::map<std::string, std::string>& metadata) {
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
    for (const auto& [key, text] : metadata)
        header[std::string(detail::safe::metadata_key)][key] = text;
    std::uint64_t done = 0;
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
        detail::fail<value_error>(op, ": a name or the metadata is not valid UTF-8");
    text.append(-text.size() % 8, ' ');
    if (std::max(std::ssize(tensors), std::ssize(metadata)) > detail::safe::max_entries ||
        std::ssize(text) > detail::safe::max_header_bytes)
        detail::fail<value_error>(op, ": the limits are ", detail::safe::max_entries,
                                  " tensors, as many entries of metadata, and a header of ",
                                  detail::safe::max_header_bytes, " bytes");

    const std::uint64_t length = text.size();
    detail::output_file out(op, path);
    out.write(&length, sizeof length);
    out.write(text.data(), text.size());
    for (const named_tensor& each : tensors) out.write(each.bytes.data(), each.bytes.size());
    out.commit();
}

} // namespace tenfold::inline TENFOLD_ABI
