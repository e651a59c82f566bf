// What needs cuBLAS or cuFFT on a GPU.
#include "cuda/products_test.cpp"
#include "cuda/signals_test.cpp"
