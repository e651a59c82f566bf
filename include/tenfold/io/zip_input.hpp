// A zip file as libzip gets to see it. libzip refuses a whole archive for one name that is marked
// as UTF-8 and is not to its liking, as with a control character. So those marks are hidden from
// it.
#pragma once

#include <tenfold/io/file.hpp>

#include <zip.h>

#include <algorithm>
#include <fstream>
#include <vector>

namespace tenfold::detail {

class zip_input {
  public:
    explicit zip_input(const std::filesystem::path& path)
        : stream_(path, std::ios::binary | std::ios::ate), size_(stream_.tellg()) {
        zip_error_init(&error_);
        // An entry of the directory has 46 bytes, and then a name, extra fields and a comment.
        for (index_t at = directory_start(); number_at(at, 4) == 0x02014b50;
             at += 46 + number_at(at + 28, 2) + number_at(at + 30, 2) + number_at(at + 32, 2))
            marks_.push_back(at + 9);
    }

    /// libzip's `zip_source_callback`.
    static zip_int64_t serve(void* input, void* data, zip_uint64_t length,
                             zip_source_cmd_t command) {
        zip_input& self = *static_cast<zip_input*>(input);
        switch (command) {
        case ZIP_SOURCE_SUPPORTS:
            return ZIP_SOURCE_SUPPORTS_SEEKABLE;
        case ZIP_SOURCE_OPEN:
            return self.position_ = 0;
        case ZIP_SOURCE_TELL:
            return self.position_;
        case ZIP_SOURCE_READ:
            return self.read(static_cast<char*>(data), static_cast<index_t>(length));
        case ZIP_SOURCE_SEEK:
            return self.seek(data, length);
        case ZIP_SOURCE_ERROR:
            return zip_error_to_data(&self.error_, data, length);
        case ZIP_SOURCE_STAT:
            static_cast<zip_stat_t*>(data)->size = static_cast<zip_uint64_t>(self.size_);
            static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
            return sizeof(zip_stat_t);
        default:
            return 0;
        }
    }

  private:
    std::ifstream stream_;
    index_t size_, position_ = 0;
    std::vector<index_t> marks_; ///< ascending places of the bytes whose bit 3 says UTF-8
    zip_error_t error_;

    index_t read_at(index_t at, char* to, index_t bytes) {
        stream_.clear();
        return stream_.seekg(at).read(to, bytes).gcount();
    }

    /// Outside the file it is 0.
    index_t number_at(index_t at, int bytes) {
        char digits[8]{};
        read_at(at, digits, bytes);
        return static_cast<index_t>(little_endian(digits, bytes));
    }

    /// The record that ends the file has it, or for zip64 an earlier one. Damage is left to libzip.
    index_t directory_start() {
        std::string tail(static_cast<std::size_t>(std::clamp<index_t>(size_, 0, 22 + UINT16_MAX)),
                         '\0');
        read_at(size_ - std::ssize(tail), tail.data(), std::ssize(tail));
        const std::size_t found = tail.rfind("PK\5\6", tail.size() - 22);
        if (found == std::string::npos) return size_;
        const index_t end = size_ - static_cast<index_t>(tail.size() - found);
        if (number_at(end - 20, 4) != 0x07064b50) return number_at(end + 16, 4);
        return number_at(least(number_at(end - 12, 8), size_) + 48, 8);
    }

    zip_int64_t read(char* to, index_t bytes) {
        const index_t count = read_at(position_, to, bytes);
        if (stream_.bad()) {
            zip_error_set(&error_, ZIP_ER_READ, errno);
            return -1;
        }
        for (auto mark = std::ranges::lower_bound(marks_, position_);
             mark != marks_.end() && *mark < position_ + count; ++mark)
            to[*mark - position_] &= ~8;
        position_ += count;
        return count;
    }

    zip_int64_t seek(void* request, zip_uint64_t length) {
        const zip_int64_t to = zip_source_seek_compute_offset(static_cast<zip_uint64_t>(position_),
                                                              static_cast<zip_uint64_t>(size_),
                                                              request, length, &error_);
        if (to < 0) return -1;
        position_ = to;
        return 0;
    }
};

} // namespace tenfold::detail
