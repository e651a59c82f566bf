// Compiled twice, with different flags, and linked into one program.
#include <tenfold/tenfold.hpp>

using matrix = tenfold::dynamic_tensor<float, 2>;

matrix other_side(matrix x);

#ifdef OTHER_SIDE
matrix other_side(matrix x) {
    x = transpose(x) * 2;
    return x;
}
#else
int main() {
    try {
        matrix x = tenfold::ones<float>(5, 70);
        x = transpose(x) * 2;
        return sum(other_side(x)).item() == 4 * 5 * 70 ? 0 : 1;
    } catch (const std::exception&) {
        return 1;
    }
}
#endif
