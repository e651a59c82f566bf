// The definitions behind <tenfold/tenfold.hpp> that depend on no formula.
#pragma once

#include <tenfold/algorithm/sort_entries.hpp>
#include <tenfold/cpu/runtime/explain.hpp>
#include <tenfold/cpu/runtime/halo_hints.hpp>
#include <tenfold/cpu/runtime/indirection.hpp>
#include <tenfold/cpu/runtime/light/indirection.hpp>
#include <tenfold/cpu/runtime/patches.hpp>
#include <tenfold/cpu/runtime/transforms.hpp>
#include <tenfold/io/alignment.hpp>
#include <tenfold/plan/passes/halos.hpp>
#include <tenfold/plan/passes/indirection.hpp>
#include <tenfold/plan/passes/narrow.hpp>
#include <tenfold/plan/passes/product_tiles.hpp>

#ifdef _OPENMP
#include <tenfold/cpu/runtime/threads.hpp>
#endif
