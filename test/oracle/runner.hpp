// What the generated part of the oracle's runner is written in.
#pragma once

#include "support/values.hpp"

#include <array>
#include <initializer_list>
#include <map>

namespace oracle {

using tenfold::index_t;

/// The inputs and the arguments of one case.
struct arguments {
    struct input {
        values::shape extents;
        std::shared_ptr<const void> data;
        values::real scalar;
    };
    std::vector<input> inputs;
    std::map<std::string, std::vector<values::real>> args;

    template <class T> const T* data(std::size_t k) const {
        return static_cast<const T*>(inputs[k].data.get());
    }
    template <std::size_t Rank> std::array<index_t, Rank> shape(std::size_t k) const {
        std::array<index_t, Rank> result{};
        std::copy_n(inputs[k].extents.begin(), Rank, result.begin());
        return result;
    }
    template <class T> T scalar(std::size_t k) const { return static_cast<T>(inputs[k].scalar); }

    index_t integer(const char* name, std::size_t k = 0) const;
    double floating(const char* name) const;
    template <std::size_t N> std::array<index_t, N> list(const char* name) const {
        std::array<index_t, N> result{};
        std::size_t k = 0;
        for (index_t& item : result) item = integer(name, k++);
        return result;
    }
};

using call = void (*)(const arguments&, values::outcome&);

/// Has some lines of a file run through one call. With a null call, they are skipped.
struct signature {
    signature(const char* file, std::initializer_list<int> lines, call run);
};

} // namespace oracle
