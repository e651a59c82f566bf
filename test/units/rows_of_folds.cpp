// The other half of the op database.
#include "opdb/rows/eager.cpp"
#include "opdb/rows/products.cpp"
#include "opdb/rows/reductions.cpp"
#include "opdb/rows/scans.cpp"
#include "opdb/rows/selections.cpp"
#include "opdb/rows/signals.cpp"
#include "opdb/rows/statistics.cpp"
