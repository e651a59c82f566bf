// Run with no device in sight. It prints the errors, and shows that the host's tensors still work.
#include <tenfold/cuda.hpp>

#include <iostream>

namespace ten = tenfold;

template <std::invocable F> void print_error_of(F attempt) {
    try {
        attempt();
    } catch (const ten::cuda_error& error) {
        std::cout << error.what() << '\n';
    }
}

int main() {
    const ten::tensor<std::complex<float>, ten::dyn> z{{0, 1}, {2, 0}};
    print_error_of([] { ten::to_device(ten::arange(3)); });
    print_error_of([] { ten::wrap(thrust::device_ptr<int>(), 0, 3) = 1; }); // launches nothing
    print_error_of([] { ten::wrap(thrust::device_ptr<int>(reinterpret_cast<int*>(256)), 3) = 1; });
    std::cout << "host: " << round(sum(abs(log2(exp2(z)) * z / z))) << '\n';
}
