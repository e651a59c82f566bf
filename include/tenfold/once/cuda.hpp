// The definitions behind <tenfold/cuda.hpp> that depend on no formula.
#pragma once

#include <tenfold/cuda/planner/boxes.hpp>
#include <tenfold/cuda/planner/explain.hpp>
#include <tenfold/cuda/planner/joint.hpp>
#include <tenfold/cuda/planner/translate.hpp>
