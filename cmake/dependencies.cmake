# Finds or downloads what tenfold's own programs need. A project that uses the library never gets here.
include(FetchContent)

set(TENFOLD_DEPENDENCY_DIR ${PROJECT_SOURCE_DIR}/build/dependencies
    CACHE PATH "Where a top-level build puts what it downloads")
mark_as_advanced(TENFOLD_DEPENDENCY_DIR)

# Sets `out` to the include folder of a download, which is made once: from conda-forge if a client
# for it is on the PATH, else from a pinned release, in which the headers are under SUBDIR.
function(tenfold_download name out)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "CONDA;CONDA_SUBDIR;HEADER;URL;SHA256;SUBDIR" "")
  set(prefix ${TENFOLD_DEPENDENCY_DIR}/${name})
  set(folders ${prefix}/include/${arg_CONDA_SUBDIR} ${prefix}/${arg_SUBDIR})
  find_path(headers_found ${arg_HEADER} PATHS ${folders} NO_DEFAULT_PATH NO_CACHE)
  if(NOT headers_found)
    find_program(TENFOLD_CONDA NAMES micromamba mamba conda NO_CMAKE_SYSTEM_PATH)
    if(TENFOLD_CONDA)
      message(STATUS "tenfold: installing ${arg_CONDA} from conda-forge")
      execute_process(
        COMMAND ${TENFOLD_CONDA} create --yes --quiet --prefix ${prefix}
                --override-channels --channel conda-forge ${arg_CONDA}
        COMMAND_ERROR_IS_FATAL ANY)
    else()
      message(STATUS "tenfold: downloading ${arg_URL}")
      # Only the headers are wanted, so SOURCE_SUBDIR names a folder with no project in it.
      FetchContent_Declare(${name} URL ${arg_URL} URL_HASH SHA256=${arg_SHA256}
                           SOURCE_DIR ${prefix} SOURCE_SUBDIR none)
      FetchContent_MakeAvailable(${name})
    endif()
    find_path(headers_found ${arg_HEADER} PATHS ${folders} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  endif()
  set(${out} ${headers_found} PARENT_SCOPE)
endfunction()

function(tenfold_add_headers target folder)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${folder})
endfunction()

# Defines tenfold_xsimd, if a top-level build finds no xsimd that is recent enough.
function(tenfold_provide_xsimd)
  tenfold_find_xsimd(headers)
  if(NOT headers AND PROJECT_IS_TOP_LEVEL)
    tenfold_download(xsimd headers
      CONDA "xsimd>=13.2,<15" HEADER xsimd/xsimd.hpp SUBDIR include
      URL https://github.com/xtensor-stack/xsimd/archive/14.2.0.tar.gz
      SHA256 21e841ab684b05331e81e7f782431753a029ef7b7d9d6d3ddab837e7782a40ee)
    tenfold_add_headers(tenfold_xsimd ${headers})
  endif()
endfunction()

# Defines tenfold_dlpack. Debian 12 has 0.6, which is too old, so this does not look for one.
function(tenfold_find_dlpack)
  if(TARGET tenfold_dlpack)
    return()
  endif()
  tenfold_download(dlpack headers
    CONDA "dlpack>=1,<2" HEADER dlpack/dlpack.h SUBDIR include
    URL https://github.com/dmlc/dlpack/archive/v1.3.tar.gz
    SHA256 f3d567f885f6c142183afc91a58873b31d0e0b36faa2e45c232b98c74596404f)
  tenfold_add_headers(tenfold_dlpack ${headers})
endfunction()

# Defines tenfold_boost, for Boost.Test.
function(tenfold_find_boost)
  find_path(TENFOLD_BOOST_HEADERS boost/test/included/unit_test.hpp)
  set(headers ${TENFOLD_BOOST_HEADERS})
  if(NOT headers AND (TENFOLD_GPU_ONLY OR NOT PROJECT_IS_TOP_LEVEL))
    message(FATAL_ERROR "tenfold's tests need the headers of Boost.Test")
  elseif(NOT headers)
    tenfold_download(boost headers
      CONDA libboost-headers HEADER boost/test/included/unit_test.hpp SUBDIR .
      URL https://archives.boost.io/release/1.91.0/source/boost_1_91_0.tar.bz2
      SHA256 de5e6b0e4913395c6bdfa90537febd9028ea4c0735d2cdb0cd9b45d5f51264f5)
  endif()
  tenfold_add_headers(tenfold_boost ${headers})
  # Its macros use __COUNTER__.
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
    target_compile_options(tenfold_boost INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-c2y-extensions>)
  endif()
endfunction()

set(tenfold_eigen_release
  URL https://gitlab.com/libeigen/eigen/-/archive/5.0.1/eigen-5.0.1.tar.gz
  SHA256 e9c326dc8c05cd1e044c71f30f1b2e34a6161a3b6ecf445d56b53ff1669e3dec)

# Defines tenfold_eigen, for the tests of <tenfold/eigen.hpp>.
function(tenfold_find_eigen)
  if(TARGET tenfold_eigen)
    return()
  endif()
  find_package(Eigen3 QUIET NO_MODULE)
  if(TARGET Eigen3::Eigen AND NOT Eigen3_VERSION VERSION_LESS 3.4)
    get_target_property(headers Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
  elseif(NOT PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "tenfold's tests need Eigen 3.4 or 5")
  else()
    tenfold_download(eigen headers
      CONDA "eigen>=3.4,<6" CONDA_SUBDIR eigen3 HEADER Eigen/Core SUBDIR .
      ${tenfold_eigen_release})
  endif()
  tenfold_add_headers(tenfold_eigen_headers "${headers}")
  tenfold_add_headers(tenfold_eigen "${headers}")
  # Its SIMD products are not under test, and take minutes to compile under the sanitizers.
  target_compile_definitions(tenfold_eigen INTERFACE EIGEN_DONT_VECTORIZE)
endfunction()

# Defines tenfold_peers, for the benchmarks: Google Benchmark, and the peers at recent releases
# rather than whichever are installed.
function(tenfold_find_peers)
  tenfold_download(eigen5 eigen
    CONDA "eigen>=5,<6" CONDA_SUBDIR eigen3 HEADER Eigen/Core SUBDIR . ${tenfold_eigen_release})
  tenfold_download(xtl xtl
    CONDA "xtl=0.8" HEADER xtl/xtl_config.hpp SUBDIR include
    URL https://github.com/xtensor-stack/xtl/archive/0.8.2.tar.gz
    SHA256 8fb38d6a5856aab5740d2ccb3d791d289f648d4cc506b94a1338fe5fce100c11)
  tenfold_download(xtensor xtensor
    CONDA "xtensor=0.27" HEADER xtensor/core/xmath.hpp SUBDIR include
    URL https://github.com/xtensor-stack/xtensor/archive/0.27.1.tar.gz
    SHA256 117c192ae3b7c37c0156dedaa88038e0599a6b264666c3c6c2553154b500fe23)
  set(BENCHMARK_ENABLE_TESTING OFF)
  FetchContent_Declare(benchmark GIT_REPOSITORY https://github.com/google/benchmark.git
                       GIT_TAG v1.9.1 FIND_PACKAGE_ARGS 1.7)
  FetchContent_MakeAvailable(benchmark)
  tenfold_add_headers(tenfold_peers "${eigen};${xtl};${xtensor}")
  target_link_libraries(tenfold_peers INTERFACE benchmark::benchmark)
endfunction()
