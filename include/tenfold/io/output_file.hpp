// Replacing a file whole or not at all.
#pragma once

#include <tenfold/io/file.hpp>

#include <cstdio>
#include <cstring>
#include <random>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace tenfold::detail {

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
        keep_permissions(
            std::filesystem::perms::owner_read |
            std::filesystem::perms::owner_write); // at once, or others could read what is written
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

    /// For a library that replaces a file by its name, which Windows allows only once it is closed.
    const std::filesystem::path& hand_over_draft() {
        if (draft_.empty()) refuse("this is not a regular file");
        handle_.reset();
        return draft_;
    }

    void commit() {
        if (handle_ && std::fclose(handle_.release()) != 0) refuse_with_errno();
        if (draft_.empty()) return;
        sync_draft();
        keep_permissions({});
        std::error_code code;
        std::filesystem::rename(draft_, target_, code);
#ifdef _WIN32
        if (code && exists(existing_))
            refuse(code.message(), "; Windows replaces no file that is open, as in a reader of it");
#endif
        check(code);
        draft_.clear();
    }

  private:
    struct closer {
        void operator()(std::FILE* open) const { static_cast<void>(std::fclose(open)); }
    };
    using handle = std::unique_ptr<std::FILE, closer>;

    handle handle_;
    std::filesystem::file_status existing_;
    std::filesystem::path target_, draft_;

    handle open(const std::filesystem::path& path, const char* mode) const {
#ifdef _WIN32 // fopen takes only the names of one code page, and msvcrt.dll knows no "x"
        const std::wstring wide(mode, mode + std::strcspn(mode, "x"));
        handle opened(_wfopen(path.c_str(), wide.c_str()));
#else
        handle opened(std::fopen(path.c_str(), mode));
#endif
        if (!opened) refuse_with_errno();
        return opened;
    }

    void keep_permissions(std::filesystem::perms more) const {
        std::error_code ignored;
        if (exists(existing_))
            std::filesystem::permissions(draft_, existing_.permissions() | more, ignored);
    }

    /// Waits until the draft is on the disk, or a crash could leave neither it nor the old file. It
    /// is opened anew, since a library may have replaced it.
    void sync_draft() const {
        const handle draft = open(draft_, "r+b");
#ifdef _WIN32
        const int status = _commit(_fileno(draft.get()));
#else
        const int status = fsync(fileno(draft.get()));
#endif
        if (status != 0 && errno != EINVAL) refuse_with_errno(); // some file systems have no disk
    }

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
