// Half of the op database.
#include "opdb/rows/arithmetic.cpp"
#include "opdb/rows/generators.cpp"
#include "opdb/rows/logic.cpp"
#include "opdb/rows/math.cpp"
#include "opdb/rows/repetitions.cpp"
#include "opdb/rows/shapes.cpp"
