// A libFuzzer target: in each format that tenfold parses, any bytes either load, with the shape
// that the file gives, or are an io_error.
#include <tenfold/npy.hpp>
#include <tenfold/safetensors.hpp>

#include <sys/mman.h>
#include <unistd.h>

namespace {

void require(bool holds) {
    if (!holds) std::abort();
}

template <class T, int Rank> void load(const std::string& path) {
    try {
        const auto x = tenfold::load_npy<T, Rank>(path);
        require(std::ranges::equal(x.shape(), tenfold::npy_shape(path)));
    } catch (const tenfold::io_error& error) {
        require(std::string_view(error.what()).starts_with("load_npy: "));
    }
    try {
        const tenfold::safetensors file(path);
        for (const std::string& name : file.names())
            if (file.shape(name).size() == Rank)
                require(std::ranges::equal(file.load<T, Rank>(name).shape(), file.shape(name)));
    } catch (const tenfold::io_error& error) {
        require(std::string_view(error.what()).starts_with("safetensors: "));
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const int file = memfd_create("input", 0);
    static const std::string path = "/proc/self/fd/" + std::to_string(file);
    require(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == static_cast<ssize_t>(size));
    load<bool, 0>(path);
    load<std::int16_t, 1>(path);
    load<float, 2>(path);
    load<std::complex<double>, 3>(path);
    return 0;
}
