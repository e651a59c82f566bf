// to_dlpack and from_dlpack: tensors pass to and from other libraries with no copy. It needs
// DLPack 1.x.
#pragma once

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <tenfold/tenfold.hpp>

#include <tenfold/interop/dlpack_export.hpp>
#include <tenfold/interop/dlpack_import.hpp>

#pragma pop_macro("max")
#pragma pop_macro("min")
