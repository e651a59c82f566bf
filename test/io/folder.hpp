// A temporary folder, and one file in it.
#pragma once

#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#ifndef _WIN32
#include <sys/resource.h>
#endif

namespace fs = std::filesystem;

struct folder {
    fs::path root =
        fs::temp_directory_path() / ("tenfold-test-" + std::to_string(std::random_device{}()));
    fs::path path = root / "file";

    folder() { fs::create_directory(root); }
    folder(const folder&) = delete;
    folder& operator=(const folder&) = delete;
    ~folder() {
        std::error_code ignored;
        fs::remove_all(root, ignored);
    }

    const fs::path& raw(const std::string& bytes) const {
        std::ofstream(path, std::ios::binary) << bytes;
        return path;
    }
    std::string contents() const {
        std::ostringstream bytes;
        bytes << std::ifstream(path, std::ios::binary).rdbuf();
        return bytes.str();
    }
};

#ifndef _WIN32
/// While it lives, writing more than so many bytes to a file fails.
class full_disk {
  public:
    explicit full_disk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{bytes, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    full_disk(const full_disk&) = delete;
    ~full_disk() {
        setrlimit(RLIMIT_FSIZE, &before_);
        static_cast<void>(std::signal(SIGXFSZ, handler_));
    }

  private:
    void (*handler_)(int);
    rlimit before_{};
};
#endif
