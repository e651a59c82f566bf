// The members of a zip archive, through libzip.
#pragma once

#include <tenfold/io/zip_input.hpp>

#include <span>

namespace tenfold::detail {

class zip_archive : public file {
  public:
    /// One to read. `origin` is what its errors name.
    zip_archive(file origin, zip_input& input) : file(std::move(origin)) {
        open_with(ZIP_RDONLY, [&](zip_error_t* error) {
            return zip_source_function_create(zip_input::serve, &input, error);
        });
    }
    /// A new one.
    zip_archive(file origin, const std::filesystem::path& path) : file(std::move(origin)) {
        open_with(ZIP_TRUNCATE, [&](zip_error_t* error) {
            return zip_source_file_create(in_utf8(path).c_str(), 0, -1, error);
        });
    }

    zip_t* get() const { return zip_.get(); }

    void require(bool success) const {
        if (!success) refuse(zip_strerror(get()));
    }

    /// libzip takes a name for code page 437 unless it is UTF-8, and also if it has a control
    /// character.
    std::string name_of(zip_uint64_t number) const {
        const auto decoded = [&](zip_flags_t flags) {
            const char* const name = zip_get_name(get(), number, flags);
            require(name != nullptr);
            return std::string(name);
        };
        const std::string raw = decoded(ZIP_FL_ENC_RAW);
        return std::ranges::any_of(raw, [](unsigned char c) { return c < ' '; }) ? raw : decoded(0);
    }

    /// Adds a member without compression. Its parts must last until `close`.
    void add(const std::string& name, std::span<const std::byte> head,
             std::span<const std::byte> rest) {
        const auto fragment = [](std::span<const std::byte> part) {
            return zip_buffer_fragment_t{
                reinterpret_cast<zip_uint8_t*>(const_cast<std::byte*>(part.data())), part.size()};
        };
        const zip_buffer_fragment_t parts[] = {fragment(head), fragment(rest)};
        zip_source_t* const source =
            zip_source_buffer_fragment(get(), parts, rest.empty() ? 1 : 2, 0);
        require(source != nullptr);
        const zip_int64_t number = zip_file_add(get(), name.c_str(), source, ZIP_FL_ENC_UTF_8);
        if (number < 0) zip_source_free(source);
        if (number < 0 && zip_error_code_zip(zip_get_error(get())) == ZIP_ER_INVAL)
            part_called(name).refuse("the name is not valid UTF-8, or has a control character");
        require(number >= 0 && zip_set_file_compression(get(), static_cast<zip_uint64_t>(number),
                                                        ZIP_CM_STORE, 0) == 0);
    }

    void close() {
        require(zip_close(get()) == 0);
        [[maybe_unused]] const zip_t* const freed = zip_.release();
    }

  private:
    struct discarder {
        void operator()(zip_t* zip) const { zip_discard(zip); }
    };
    std::unique_ptr<zip_t, discarder> zip_;

    template <std::invocable<zip_error_t*> F> void open_with(int flags, F make_source) {
        zip_error_t storage;
        zip_error_init(&storage);
        const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> error(&storage, zip_error_fini);
        if (zip_source_t* const source = make_source(error.get())) {
            zip_.reset(zip_open_from_source(source, flags, error.get()));
            if (zip_) return;
            zip_source_free(source);
        }
        if (zip_error_code_zip(error.get()) == ZIP_ER_NOZIP)
            refuse("this is not a zip archive, or it is truncated");
        refuse(zip_error_strerror(error.get()));
    }
};

class zip_member final : public byte_source {
  public:
    /// Its size is believed only if an archive of `archive_bytes` can hold it.
    zip_member(const zip_archive& archive, index_t archive_bytes, zip_uint64_t number,
               std::string_view name)
        : byte_source(archive.part_called(name), 0) {
        constexpr zip_uint64_t best_deflation = 1032;
        zip_stat_t stat;
        archive.require(zip_stat_index(archive.get(), number, 0, &stat) == 0);
        if (stat.comp_method != ZIP_CM_STORE && stat.comp_method != ZIP_CM_DEFLATE)
            refuse("it is compressed by method ", stat.comp_method, ", which NumPy does not write");
        if (stat.comp_size > static_cast<zip_uint64_t>(archive_bytes) ||
            stat.size / (stat.comp_method == ZIP_CM_STORE ? 1 : best_deflation) > stat.comp_size)
            refuse("the archive is too short for the ", stat.size, " bytes that it claims");
        left_ = static_cast<index_t>(stat.size);
        member_.reset(zip_fopen_index(archive.get(), number, 0));
        if (!member_) refuse(zip_strerror(archive.get()));
    }

    /// Reads past the end, which is where libzip compares the checksum.
    void finish() {
        if (char more = 0; fetch(&more, 1)) refuse("more bytes follow its data");
    }

  private:
    struct member_closer {
        void operator()(zip_file_t* member) const { zip_fclose(member); }
    };
    std::unique_ptr<zip_file_t, member_closer> member_;

    bool fetch(void* to, std::size_t bytes) override {
        for (auto* next = static_cast<std::byte*>(to); bytes > 0;) {
            // zlib counts in 32 bits.
            const zip_int64_t got = zip_fread(member_.get(), next, least(bytes, 1U << 30));
            if (got < 0) refuse(zip_file_strerror(member_.get()));
            if (got == 0) return false;
            next += got;
            bytes -= static_cast<std::size_t>(got);
        }
        return true;
    }
};

} // namespace tenfold::detail
