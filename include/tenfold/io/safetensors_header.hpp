// The header of a .safetensors file: its length, and JSON with the place of each tensor.
#pragma once

#include <tenfold/io/array_format.hpp>
#include <tenfold/io/json_reader.hpp>

#include <algorithm>
#include <bit>

namespace tenfold::detail::safe {

inline constexpr std::string_view metadata_key = "__metadata__";

struct dtype {
    std::string_view name;
    char kind;
    index_t size;
};
inline constexpr dtype dtypes[] = {
    {"BOOL", 'b', 1}, {"U8", 'u', 1},  {"U16", 'u', 2}, {"U32", 'u', 4},         {"U64", 'u', 8},
    {"I8", 'i', 1},   {"I16", 'i', 2}, {"I32", 'i', 4}, {"I64", 'i', 8},         {"F16", 'f', 2},
    {"F32", 'f', 4},  {"F64", 'f', 8}, {"C64", 'c', 8}, {"BF16", brain_float, 2}};

struct record {
    array_format format;
    dims<2> offsets{}; ///< of its first byte and past its last, from the end of the header
};
using record_map = std::map<std::string, record, std::less<>>;

struct header {
    record_map records;
    text_map metadata;
};

class header_reader final : public json_reader {
  public:
    header_reader(const file& source, header& into)
        : json_reader(source, "the header"), records_(into.records), metadata_(into.metadata) {}

    bool start_object(std::size_t size) override {
        if (depth_ > 1) value(nullptr);
        return json_reader::start_object(size);
    }
    bool end_object() override {
        if (--depth_ == 1 && record_ != nullptr && seen_ != (is_dtype | is_shape | is_offsets))
            refuse("it lacks one of dtype, shape and data_offsets");
        return true;
    }

    bool key(string_t& text) override {
        if (depth_ == 1) begin_record(text);
        if (depth_ == 2 && record_ == nullptr) entry_ = text;
        if (depth_ != 2 || record_ == nullptr) return true;
        field_ = text == "dtype"          ? is_dtype
                 : text == "shape"        ? is_shape
                 : text == "data_offsets" ? is_offsets
                                          : 0;
        if ((seen_ & field_) != 0) refuse("it has ", text, " twice");
        seen_ |= field_;
        count_ = 0;
        return true;
    }

    bool start_array(std::size_t size) override {
        if (depth_ != 2 || field_ == is_dtype) return json_reader::start_array(size);
        ++depth_;
        return true;
    }
    bool end_array() override {
        if (field_ == is_offsets && count_ != 2) malformed();
        --depth_;
        return true;
    }

    bool number_unsigned(number_unsigned_t number) override {
        if (depth_ != 3 || field_ == 0) return json_reader::number_unsigned(number);
        if (number > INT64_MAX || (field_ == is_offsets && count_ == 2)) malformed();
        if (count_ == max_rank) refuse("its rank is higher than the limit of ", max_rank);
        (field_ == is_shape ? record_->format.shape[count_] : record_->offsets[count_]) =
            static_cast<index_t>(number);
        ++count_;
        if (field_ == is_shape) record_->format.rank = count_;
        return true;
    }

    bool string(string_t& text) override {
        if (field_ != is_dtype) return json_reader::string(text);
        array_format& format = record_->format;
        format.dtype = text.substr(0, 32);
        format.is_swapped = std::endian::native == std::endian::big;
        if (const dtype* known = std::ranges::find(dtypes, text, &dtype::name);
            known != std::end(dtypes)) {
            format.kind = known->kind;
            format.item_size = known->size;
        }
        return true;
    }

  private:
    static constexpr unsigned is_dtype = 1, is_shape = 2, is_offsets = 4;

    record_map& records_;
    text_map& metadata_;
    std::string entry_; ///< of the metadata
    std::string_view name_;
    record* record_ = nullptr; ///< null in the metadata
    unsigned field_ = 0, seen_ = 0;
    int count_ = 0; ///< of the numbers in this field

    template <class... Parts> [[noreturn]] void refuse(const Parts&... cause) const {
        whole_.part_called(name_).refuse(cause...);
    }
    [[noreturn]] void malformed() const {
        refuse("the header must give it a dtype, a list of extents and two data_offsets");
    }

    /// Any value may stand in the metadata, and in fields that later versions add.
    void value(const std::string* text) override {
        if (record_ != nullptr && (depth_ == 1 || field_ != 0)) malformed();
        if (record_ == nullptr && depth_ == 2 && text != nullptr) add(metadata_, entry_, *text);
    }

    void begin_record(const std::string& name) {
        record_ = nullptr;
        field_ = seen_ = 0;
        if (name == metadata_key) return;
        if (std::ssize(records_) == max_entries)
            whole_.refuse("it has more tensors than the limit of ", max_entries);
        const auto [place, is_new] = records_.try_emplace(name);
        name_ = place->first;
        record_ = &place->second;
        if (!is_new) refuse("the name occurs twice");
    }
};

/// Reads the header, and checks that its tensors lie end to end and fill the file.
inline header read_header(byte_source& in) {
    if (in.bytes_left() == 0) in.refuse("the file is empty");
    const std::uint64_t length = in.read_number(8, "the header's length");
    if (length == 0x206e6f6973726576) // "version "
        in.refuse("this is a Git LFS pointer; fetch the file itself, as with `git lfs pull`");
    if ((length & 0xffffffff) == 0x04034b50)
        in.refuse("this is a zip archive, such as .npz or PyTorch's .bin, not a .safetensors file");
    header result;
    header_reader(in, result).parse(in.read_header_text(length, max_header_bytes));

    std::vector<const record_map::value_type*> in_order;
    for (const auto& each : result.records) in_order.push_back(&each);
    std::ranges::sort(in_order, {}, [](const auto* each) {
        return std::pair(each->second.offsets[0], each->second.offsets[1]);
    });
    index_t done = 0;
    for (const auto* each : in_order) {
        const auto& [format, offsets] = each->second;
        const file part = in.part_called(each->first);
        if (offsets[0] != done || offsets[1] < done)
            part.refuse("its data_offsets ", offsets, " do not go on from byte ", done);
        if (const index_t bytes = format.checked_bytes(part);
            format.kind != 0 && offsets[1] - done != bytes)
            part.refuse("its dtype and shape need ", bytes, " bytes, but it has ",
                        offsets[1] - done);
        done = offsets[1];
    }
    in.require(done, "the data");
    if (done < in.bytes_left()) in.refuse(in.bytes_left() - done, " bytes follow the last tensor");
    return result;
}

} // namespace tenfold::detail::safe
