// Reading a file, and replacing one whole or not at all.
#pragma once

#include <tenfold/core/error.hpp>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

namespace tenfold::detail {

/// A file or a part of one, whose errors name the operation, the file and the cause.
class file {
  public:
    file(const char* op, const std::filesystem::path& path)
        : context_(concatenate(op, ": ", path.string(), ": ")) {}

    file part_called(std::string_view name) const {
        file part = *this;
        part.context_ += concatenate("'", name.substr(0, 200), "': ");
        return part;
    }

    template <class... Parts> [[noreturn]] void refuse(const Parts&... cause) const {
        fail<io_error>(context_, concatenate(cause...));
    }

  protected:
    struct closer {
        void operator()(std::FILE* open) const { static_cast<void>(std::fclose(open)); }
    };
    using handle = std::unique_ptr<std::FILE, closer>;

    [[noreturn]] void refuse_with_errno() const { refuse(std::generic_category().message(errno)); }
    void check(const std::error_code& code) const {
        if (code) refuse(code.message());
    }

    handle open(const std::filesystem::path& path, const char* mode) const {
        handle opened(std::fopen(path.string().c_str(), mode));
        if (!opened) refuse_with_errno();
        return opened;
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
        unsigned char digits[8];
        read(digits, bytes, what);
        std::uint64_t number = 0;
        while (bytes > 0) number = number << 8 | digits[--bytes];
        return number;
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

class input_file final : public byte_source {
  public:
    input_file(const char* op, const std::filesystem::path& path) : byte_source({op, path}, 0) {
        std::error_code code;
        left_ = static_cast<index_t>(std::filesystem::file_size(path, code));
        check(code);
        handle_ = open(path, "rb");
    }

    /// A range of an open file. Only one part may be read at a time.
    input_file(const input_file& whole, std::string_view name, index_t begin, index_t size)
        : byte_source(whole.part_called(name), size), handle_(whole.handle_) {
        if (std::fseek(handle_.get(), begin, SEEK_SET) != 0) refuse_with_errno();
    }

  private:
    std::shared_ptr<std::FILE> handle_;

    bool fetch(void* to, std::size_t bytes) override {
        const std::size_t got = std::fread(to, 1, bytes, handle_.get());
        if (got != bytes && std::ferror(handle_.get()) != 0) refuse_with_errno();
        return got == bytes;
    }
};

/// Writes beside the target and renames on `commit`, so a failure leaves an existing file whole.
class output_file : public file {
  public:
    output_file(const char* op, const std::filesystem::path& path) : file(op, path) {
        std::error_code ignored; // opening reports what is wrong with the path
        existing_ = std::filesystem::status(path, ignored);
        if (exists(existing_) &&
            !is_regular_file(existing_)) { // a device or a pipe cannot be replaced
            handle_ = open(path, "wb");
            return;
        }
        if (exists(existing_)) open(path, "r+b"); // renaming would get around a write protection

        target_ = behind_links(path);
        auto draft =
            target_.parent_path() / concatenate(".tenfold-", std::random_device{}(), ".tmp");
        handle_ = open(draft, "wbx");
        draft_ = std::move(draft);
    }
    output_file(const output_file&) = delete;
    output_file& operator=(const output_file&) = delete;
    ~output_file() {
        handle_.reset();
        std::error_code ignored;
        if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
    }

    void write(const void* from, std::size_t bytes) {
        if (bytes != 0 && std::fwrite(from, 1, bytes, handle_.get()) != bytes) refuse_with_errno();
    }

    /// For a library that writes files by their names.
    const std::filesystem::path& draft() const {
        if (draft_.empty()) refuse("this is not a regular file");
        return draft_;
    }

    void commit() {
        if (std::fclose(handle_.release()) != 0) refuse_with_errno();
        if (draft_.empty()) return;
        std::error_code code;
        if (exists(existing_)) std::filesystem::permissions(draft_, existing_.permissions(), code);
        std::filesystem::rename(draft_, target_, code);
        check(code);
        draft_.clear();
    }

  private:
    handle handle_;
    std::filesystem::file_status existing_;
    std::filesystem::path target_, draft_;

    /// The file that a link names, whether that exists or not, so that the link stays one.
    std::filesystem::path behind_links(std::filesystem::path path) const {
        std::error_code code;
        for (int links = 0; is_symlink(std::filesystem::symlink_status(path, code)); ++links) {
            if (links == 40) check(std::make_error_code(std::errc::too_many_symbolic_link_levels));
            path = path.parent_path() / std::filesystem::read_symlink(path, code);
            check(code);
        }
        return path;
    }
};

} // namespace tenfold::detail
