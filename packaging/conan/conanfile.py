"""conan create packaging/conan -s compiler.cppstd=20"""

import re
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy

required_conan_version = ">=2.0"


class Tenfold(ConanFile):
    name = "tenfold"
    description = "NumPy-style formulas, compiled to fused SIMD loops and CUDA kernels"
    license = "BSL-1.0"
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    options: Any = {"with_xsimd": [True, False]}
    default_options = {"with_xsimd": True}

    def checkout(self) -> Path:
        return Path(self.recipe_folder).parent.parent

    def set_version(self) -> None:
        header = (self.checkout() / "include/tenfold/core/version.hpp").read_text()
        self.version = ".".join(re.findall(r"#define TENFOLD_VERSION_\w+ (\d+)", header))

    def export_sources(self) -> None:
        for pattern in ("CMakeLists.txt", "LICENSE", "cmake/*", "debug/*.py", "include/*", "src/*"):
            copy(self, pattern, self.checkout(), self.export_sources_folder, excludes="build")

    def requirements(self) -> None:
        if self.options.with_xsimd:
            self.requires("xsimd/[>=13.2 <15]", transitive_headers=True)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def package_id(self) -> None:
        self.info.clear()

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables.update(TENFOLD_BUILD_EXAMPLES=False, TENFOLD_BUILD_TESTS=False)
        toolchain.cache_variables["CMAKE_INSTALL_DOCDIR:PATH"] = "licenses"
        toolchain.generate()

    def build(self) -> None:
        CMake(self).configure()

    def package(self) -> None:
        CMake(self).install()

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        # A generated package would lack tenfold::precompiled and the CMake functions.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["share/cmake/tenfold"]
