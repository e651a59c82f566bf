// to_dlpack and from_dlpack: tensors pass to and from other libraries with no copy. It needs
// DLPack 1.x.
#pragma once

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/tenfold.hpp>

#include <tenfold/interop/dlpack_export.hpp>
#include <tenfold/interop/dlpack_import.hpp>

#include <tenfold/core/restore_macros.hpp>
