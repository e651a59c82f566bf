// The bytes of a file on a disk.
#pragma once

#include <tenfold/io/file.hpp>

#include <fstream>
#include <memory>

namespace tenfold::detail {

class input_file final : public byte_source {
  public:
    input_file(const char* op, const std::filesystem::path& path) : byte_source({op, path}, 0) {
        std::error_code code;
        left_ = static_cast<index_t>(std::filesystem::file_size(path, code));
        check(code);
        stream_ = std::make_shared<std::ifstream>(path, std::ios::binary);
        if (!*stream_) refuse_with_errno();
    }

    /// A range of an open file. Only one part may be read at a time.
    input_file(const input_file& whole, std::string_view name, index_t begin, index_t size)
        : byte_source(whole.part_called(name), size), stream_(whole.stream_) {
        stream_->clear();
        if (!stream_->seekg(begin)) refuse_with_errno();
    }

  private:
    std::shared_ptr<std::ifstream> stream_; ///< its offsets have 64 bits everywhere, unlike fseek's

    bool fetch(void* to, std::size_t bytes) override {
        stream_->read(static_cast<char*>(to), static_cast<std::streamsize>(bytes));
        if (stream_->bad()) refuse_with_errno();
        return !stream_->fail();
    }
};

} // namespace tenfold::detail
