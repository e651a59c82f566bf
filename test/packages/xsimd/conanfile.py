"""Stands in for ConanCenter's xsimd, with the headers of the prefix in XSIMD_PREFIX."""

import os

from conan import ConanFile
from conan.tools.files import copy


class Xsimd(ConanFile):
    name = "xsimd"
    package_type = "header-library"

    def package(self) -> None:
        copy(self, "include/xsimd/*", os.environ["XSIMD_PREFIX"], self.package_folder)

    def package_info(self) -> None:
        self.cpp_info.set_property("cmake_target_name", "xsimd")
