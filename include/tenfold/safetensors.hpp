// safetensors and save_safetensors. It needs nlohmann/json.
#pragma once

#include <tenfold/core/hide_macros.hpp>

#include <tenfold/tenfold.hpp>

#include <tenfold/io/safetensors_file.hpp>

#if !defined(TENFOLD_PRECOMPILED) || defined(TENFOLD_HEADER_ONLY_SAFETENSORS)
#include <tenfold/once/safetensors.hpp>
#endif

#include <tenfold/core/restore_macros.hpp>
