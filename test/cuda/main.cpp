// Exits with the code that tells CTest "skipped" when there is no GPU. Beside Boost.Test's own
// arguments, a first one of --find_gpu only looks for a GPU, and --no_gpu does not look.
#define BOOST_TEST_MODULE tenfold_cuda
#define BOOST_TEST_NO_MAIN
#define BOOST_TEST_ALTERNATIVE_INIT_API
#include <boost/test/included/unit_test.hpp>

#include <cuda_runtime_api.h>

int main(int argc, char** argv) {
    const std::string first = argc > 1 ? argv[1] : "";
    if (first == "--no_gpu")
        return boost::unit_test::unit_test_main(init_unit_test, argc - 1, argv + 1);
    int devices = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess) {
        std::cout << "skipped: " << cudaGetErrorString(status) << '\n';
        return 77;
    }
    return first == "--find_gpu" ? 0 : boost::unit_test::unit_test_main(init_unit_test, argc, argv);
}
