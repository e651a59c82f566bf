// A source of bytes, with errors that name its file.
#pragma once

#include <tenfold/core/error.hpp>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace tenfold::detail {

inline std::uint64_t little_endian(const char* digits, int count) {
    std::uint64_t number = 0;
    while (count > 0) number = number << 8 | static_cast<unsigned char>(digits[--count]);
    return number;
}

/// On Windows, `string()` may give the system's code page instead, or throw.
inline std::string in_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// A file or a part of one, whose errors name the operation, the file and the cause.
class file {
  public:
    file(const char* op, const std::filesystem::path& path)
        : context_(concatenate(op, ": ", in_utf8(path), ": ")) {}

    file part_called(std::string_view name) const {
        file part = *this;
        part.context_ += concatenate("'", name.substr(0, 200), "': ");
        return part;
    }

    template <class... Parts> [[noreturn]] void refuse(const Parts&... cause) const {
        fail<io_error>(context_, concatenate(cause...));
    }

  protected:
    [[noreturn]] void refuse_with_errno() const { refuse(std::generic_category().message(errno)); }
    void check(const std::error_code& code) const {
        if (code) refuse(code.message());
    }

  private:
    std::string context_;
};

/// A known number of bytes, to be read in order.
class byte_source : public file {
  public:
    index_t bytes_left() const { return left_; }

    void require(index_t bytes, const char* what) const {
        if (bytes > left_)
            refuse("the file is truncated: ", what, " needs ", bytes, " bytes, but ", left_,
                   " are left");
    }

    void read(void* to, index_t bytes, const char* what) {
        require(bytes, what);
        if (bytes != 0 && !fetch(to, static_cast<std::size_t>(bytes)))
            refuse("the file is truncated: it ended while ", what, " was read");
        left_ -= bytes;
    }

    /// An unsigned number of some bytes, the lowest first.
    std::uint64_t read_number(int bytes, const char* what) {
        char digits[8];
        read(digits, bytes, what);
        return little_endian(digits, bytes);
    }

    std::string read_header_text(std::uint64_t length, index_t limit) {
        if (length > static_cast<std::uint64_t>(limit))
            refuse("its header of ", length, " bytes is longer than the limit of ", limit);
        require(static_cast<index_t>(length), "the header");
        std::string text(static_cast<std::size_t>(length), '\0');
        read(text.data(), std::ssize(text), "the header");
        return text;
    }

  protected:
    index_t left_;

    byte_source(file origin, index_t size) : file(std::move(origin)), left_(size) {}
    byte_source(byte_source&&) = default;
    ~byte_source() = default;

  private:
    /// Whether there were so many.
    virtual bool fetch(void* to, std::size_t bytes) = 0;
};

} // namespace tenfold::detail
