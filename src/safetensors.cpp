// The part of tenfold::precompiled for <tenfold/safetensors.hpp>.
#if __has_include(<nlohmann/json.hpp>)
#define TENFOLD_SOURCE
#include <tenfold/once/safetensors.hpp>
#endif
