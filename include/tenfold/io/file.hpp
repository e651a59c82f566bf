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

/// An open file, whose errors name the operation, the file and the cause.
class file {
  public:
    template <class... Parts> [[noreturn]] void refuse(const Parts&... cause) const {
        fail<io_error>(context_, concatenate(cause...));
    }

  protected:
    file(const char* op, const std::filesystem::path& path)
        : context_(concatenate(op, ": ", path.string(), ": ")) {}

    [[noreturn]] void refuse_with_errno() const { refuse(std::generic_category().message(errno)); }
    void check(const std::error_code& code) const {
        if (code) refuse(code.message());
    }

    void open(const std::filesystem::path& path, const char* mode) {
        handle_.reset(std::fopen(path.string().c_str(), mode));
        if (!handle_) refuse_with_errno();
    }

    struct closer {
        void operator()(std::FILE* handle) const { static_cast<void>(std::fclose(handle)); }
    };
    std::unique_ptr<std::FILE, closer> handle_;

  private:
    std::string context_;
};

class input_file : public file {
  public:
    input_file(const char* op, const std::filesystem::path& path) : file(op, path) {
        std::error_code code;
        left_ = static_cast<index_t>(std::filesystem::file_size(path, code));
        check(code);
        open(path, "rb");
    }

    index_t bytes_left() const { return left_; }

    void require(index_t bytes, const char* what) const {
        if (bytes > left_)
            refuse("the file is truncated: ", what, " needs ", bytes, " bytes, but ", left_,
                   " are left");
    }

    void read(void* to, index_t bytes, const char* what) {
        require(bytes, what);
        const auto size = static_cast<std::size_t>(bytes);
        if (size != 0 && std::fread(to, 1, size, handle_.get()) != size) {
            if (std::ferror(handle_.get()) != 0) refuse_with_errno();
            refuse("the file is truncated: it shrank while ", what, " was read");
        }
        left_ -= bytes;
    }

  private:
    index_t left_;
};

/// Writes beside the target and renames on `commit`, so a failure leaves an existing file whole.
class output_file : public file {
  public:
    output_file(const char* op, const std::filesystem::path& path) : file(op, path) {
        std::error_code ignored; // opening reports what is wrong with the path
        existing_ = std::filesystem::status(path, ignored);
        if (exists(existing_) &&
            !is_regular_file(existing_)) { // a device or a pipe cannot be replaced
            open(path, "wb");
            return;
        }
        if (exists(existing_)) open(path, "r+b"); // renaming would get around a write protection

        target_ = behind_links(path);
        auto draft =
            target_.parent_path() / concatenate(".tenfold-", std::random_device{}(), ".tmp");
        open(draft, "wbx");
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
        if (std::fwrite(from, 1, bytes, handle_.get()) != bytes) refuse_with_errno();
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
