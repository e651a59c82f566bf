// Exits with the code that tells CTest "skipped" when there is no GPU.
#define BOOST_TEST_MODULE tenfold_cuda
#define BOOST_TEST_NO_MAIN
#define BOOST_TEST_ALTERNATIVE_INIT_API
#include <boost/test/included/unit_test.hpp>

#include <cuda_runtime_api.h>

int main(int argc, char** argv) {
    int devices = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess) {
        std::cout << "skipped: " << cudaGetErrorString(status) << '\n';
        return 77;
    }
    return boost::unit_test::unit_test_main(init_unit_test, argc, argv);
}
