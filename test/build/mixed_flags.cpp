// Compiled once for each SIDE, with different flags, and linked into one program.
#include <tenfold/tenfold.hpp>

using matrix = tenfold::dynamic_tensor<float, 2>;

/// Resizes x, and so frees what another side allocated. It gives its instruction set.
std::string widest(matrix& x), baseline(matrix& x), plain(matrix& x);

std::string SIDE(matrix& x) { // NOLINT(readability-identifier-naming)
    x = transpose(x) * 2;
#ifdef _OPENMP
    assign(tenfold::par.grain(16), x, x + max(x, 1, tenfold::keepdims));
#else
    x += max(x, 1, tenfold::keepdims);
#endif
    return tenfold::simd_instruction_set();
}

#ifdef HAS_MAIN
int main() {
    matrix x = tenfold::ones<float>(5, 70);
    const bool keep_their_code =
        widest(x) != "none" && plain(x) == "none" && baseline(x) == tenfold::simd_instruction_set();
    return keep_their_code && std::ranges::count(x, 64) == 350 ? 0 : 1;
}
#endif
