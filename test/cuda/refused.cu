// Device code that must not compile, in the form of build/refused.cpp.
#include <tenfold/cuda.hpp>

namespace ten = tenfold;

struct on_host {
    float operator()(float x) const { return x; }
};
struct on_device {
    __device__ float operator()(float x) const { return x; }
};
struct host_number {
    host_number operator+(host_number) const;
    host_number operator*(host_number) const;
};

void cases(ten::device_tensor<float, 2, 2>& x, ten::tensor<float, 2, 2>& host) {
#if REFUSED == 1 // host and device
    x = x + host;
#elif REFUSED == 2 // a kernel cannot use std::complex
    ten::elements(x * std::complex(0.f, 1.f));
#elif REFUSED == 3 // calling a __host__ function
    x = map(on_host{}, x);
#elif REFUSED == 4 // calling a __host__ function
    ten::device_tensor<host_number, 2> z;
    z = z + z;
#elif REFUSED == 5 // <tenfold/cublas.hpp> on the device
    x = matmul(x, x);
#elif REFUSED == 6 // no long double
    ten::device_tensor<long double, 2> wide;
#elif REFUSED == 7 // no long double
    x = ten::cast<float>(ten::cast<long double>(x) + 1);
#else
    x = map(on_device{}, x + ten::to_device(host));
    host = real(map(on_host{}, host) * std::complex(0.f, 1.f));
#endif
}
