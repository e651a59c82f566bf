// The index of a sharded model, such as model.safetensors.index.json.
#pragma once

#include <tenfold/io/input_file.hpp>
#include <tenfold/io/json_reader.hpp>

namespace tenfold::detail::safe {

class shard_index final : json_reader {
  public:
    text_map shards; ///< the file of each tensor
    text_map metadata;

    explicit shard_index(input_file& in) : json_reader(in, "the index") {
        if (in.bytes_left() == 0) in.refuse("the file is empty");
        parse(in.read_header_text(static_cast<std::uint64_t>(in.bytes_left()), max_header_bytes));
        if (!has_map_)
            whole_.refuse("it has no weight_map, so it is not the index of a sharded model");
    }

  private:
    std::string section_, name_;
    bool has_map_ = false;

    bool is_in_map() const { return section_ == "weight_map"; }

    bool key(string_t& text) override {
        if (depth_ <= 2) (depth_ == 1 ? section_ : name_) = text;
        return true;
    }
    bool start_object(std::size_t size) override {
        if (depth_ > 1) value(nullptr);
        has_map_ = has_map_ || is_in_map();
        return json_reader::start_object(size);
    }

    void value(const std::string* text) override {
        if (!is_in_map()) {
            if (section_ == "metadata" && depth_ == 2 && text != nullptr)
                add(metadata, name_, *text);
            return;
        }
        if (depth_ != 2 || text == nullptr)
            whole_.refuse("its weight_map must give each tensor the name of a file");
        // A downloaded index must not reach other files.
        const std::filesystem::path shard = std::filesystem::path(*text).lexically_normal();
        if (shard.empty() || shard.has_root_path() || *shard.begin() == "..")
            whole_.part_called(name_).refuse("its file '", *text,
                                             "' is not in the folder of the index");
        add(shards, name_, *text);
    }
};

} // namespace tenfold::detail::safe
