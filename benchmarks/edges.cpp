// The edge detector of the examples, for edges.py to call.
#include "../examples/edges.hpp"

extern "C" void find_edges(const float* image, std::uint8_t* edges, tenfold::index_t rows,
                           tenfold::index_t columns, float threshold) {
    tenfold::wrap(edges, rows - 6, columns - 6) =
        edges_of(tenfold::wrap(image, rows, columns), threshold);
}
