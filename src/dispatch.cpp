// Chooses the level of x86-64 for the files of one tenfold_dispatch. cmake/merge_levels.cmake calls
// these functions, defines the lists, and then makes all of them local.
#include <cstdio>
#include <cstdlib>

extern "C" {

using tenfold_hook = void (*)();

// A list ends with a null, and that of the destructors is read backwards.
extern const tenfold_hook tenfold_constructors_1[], tenfold_constructors_3[],
    tenfold_constructors_4[];
extern const tenfold_hook tenfold_destructors_1[], tenfold_destructors_3[], tenfold_destructors_4[];

int tenfold_level = 1;

/// Runs before the constructors of any file.
void tenfold_choose_level() {
    __builtin_cpu_init();
    if (__builtin_cpu_supports("x86-64-v3")) tenfold_level = 3;
    if (__builtin_cpu_supports("x86-64-v4")) tenfold_level = 4;

    const char* const limit = std::getenv("TENFOLD_MAX_LEVEL"); // NOLINT(concurrency-mt-unsafe)
    if (limit == nullptr || *limit == '\0') return;
    if (*limit < '1' || *limit > '4' || limit[1] != '\0') {
        std::fprintf(stderr, "tenfold: TENFOLD_MAX_LEVEL is %s, and not 1, 2, 3 or 4\n", limit);
        std::_Exit(EXIT_FAILURE);
    }
    if (*limit - '0' < tenfold_level) tenfold_level = *limit - '0';
}

void tenfold_construct_level() {
    const tenfold_hook* next = tenfold_level == 4   ? tenfold_constructors_4
                               : tenfold_level == 3 ? tenfold_constructors_3
                                                    : tenfold_constructors_1;
    for (; *next != nullptr; ++next) (*next)();
}

void tenfold_destroy_level() {
    const tenfold_hook* next = tenfold_level == 4   ? tenfold_destructors_4
                               : tenfold_level == 3 ? tenfold_destructors_3
                                                    : tenfold_destructors_1;
    for (; *next != nullptr; --next) (*next)();
}

/// The malloc of the later levels. Eigen's buffers need their alignment, yet a matrix that one of
/// them returns is released with `free`.
void* tenfold_aligned_malloc(std::size_t bytes) {
    constexpr std::size_t widest = 64;
    void* first = nullptr;
    return posix_memalign(&first, widest, bytes) == 0 ? first : nullptr;
}
}
