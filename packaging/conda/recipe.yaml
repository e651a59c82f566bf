# rattler-build build --recipe packaging/conda --channel conda-forge --output-dir build/conda
context:
  version: 0.2.0 # the build fails unless include/tenfold/core/version.hpp agrees

package:
  name: tenfold
  version: ${{ version }}

source:
  path: ../..
  filter: [CMakeLists.txt, LICENSE, cmake/**, debug/**, include/**, src/**]

build:
  number: 0
  noarch: generic
  script:
    - cmake -B build -G Ninja -DCMAKE_INSTALL_PREFIX="$PREFIX" -DTENFOLD_BUILD_EXAMPLES=OFF -DTENFOLD_BUILD_TESTS=OFF
    - 'grep -x "Version: $PKG_VERSION" build/tenfold.pc || { echo "the recipe has another version than the headers"; exit 1; }'
    - cmake --install build

requirements:
  build:
    - ${{ compiler('cxx') }} # which CMake looks for, though nothing is compiled
    - cmake >=3.25
    - ninja
  ignore_run_exports:
    from_package:
      - ${{ compiler('cxx') }}
  run:
    - xsimd >=13.2,<15

tests:
  - package_contents:
      files:
        - include/tenfold/tenfold.hpp
        - share/cmake/tenfold/tenfold-config.cmake
        - share/tenfold/tenfold_gdb.py

about:
  summary: NumPy-style formulas, compiled to fused SIMD loops and CUDA kernels
  license: BSL-1.0
  license_file: LICENSE
