// Transforms, convolutions, filters and recurrences.
#include "signal/convolve_test.cpp"
#include "signal/fft_test.cpp"
#include "signal/filters_test.cpp"
#include "signal/fusion_test.cpp"
#include "signal/recurrence_test.cpp"
