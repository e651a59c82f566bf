// As <windows.h> leaves them.
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

#include <tenfold/npy.hpp>

int main() { return (tenfold::max)(tenfold::arange<int>(min(7, 9))).item() == 6 ? 0 : 1; }
