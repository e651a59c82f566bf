// Binds a row to the back ends that its file is compiled for.
//
//     OPDB_BACKEND     their header
//     OPDB_NAMESPACE   keeps them apart from others
//     OPDB_FIRST       the forms that are compiled for a row's first element type: see `forms`
//     OPDB_OTHERS      and for its other types
//     OPDB_SHARD       which of OPDB_SHARDS parts of the rows, as nvcc is slow
#pragma once

#include "references.hpp"
#include "samples.hpp"

#include OPDB_BACKEND

#ifndef OPDB_SHARDS
#define OPDB_SHARDS 1
#define OPDB_SHARD 0
#endif

#ifndef OPDB_FIRST
#define OPDB_FIRST all
#define OPDB_OTHERS all
#endif

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ten = tenfold;

namespace opdb::inline OPDB_NAMESPACE {

/// The static forms take the same unrolled code on every back end of the CPU.
enum class forms { none, dynamic, all };

template <class... Ts> struct types {
    template <class... Us> constexpr types<Ts..., Us...> operator+(types<Us...>) const {
        return {};
    }
};
inline constexpr types<bool> bools;
inline constexpr types<std::uint8_t, std::int32_t, std::int64_t> integers;
inline constexpr types<std::int8_t, std::int16_t> short_integers;
inline constexpr types<std::int32_t> one_integer;
inline constexpr types<float> one_float;
inline constexpr types<float, double> floats;
inline constexpr types<ten::half> one_half;
inline constexpr types<ten::bfloat16> one_bfloat;
inline constexpr types<std::complex<float>> complexes;
/// One type of each size, for ops that only move elements.
inline constexpr types<bool, std::int16_t, float, std::int64_t> sizes;

/// A sample's operands as views with elements of type T.
template <class T, form Statics> struct operands {
    const sample& given;
    backend& memory;
    decltype(backend::policy) policy = memory.policy;
    int axis = given.axis;
    index_t k = given.k;

    auto x() const { return view_of<T>(given.x); }
    auto y() const { return view_of<T>(given.y); }
    auto z() const { return view_of<T>(given.z); }
    auto mask() const { return view_of<bool>(given.mask); }
    auto index() const { return view_of<index_t>(given.index); }
    auto index_vector() const {
        return ten::wrap_strided(memory.template place<index_t>(given.index),
                                 {given.index.extents[0]}, {given.index.strides[0]});
    }

  private:
    template <class U> auto view_of(const operand& a) const {
        const auto first = memory.template place<U>(a);
        if constexpr (Statics == form::rank_0) return ten::wrap(first, std::array<index_t, 0>{});
        else if constexpr (Statics == form::static_empty)
            return spread(ten::wrap(first, ten::fixed<2>, ten::fixed<0>, ten::fixed<3>));
        else
            return spread(ten::wrap_strided(first, {a.extents[0], a.extents[1], a.extents[2]},
                                            {a.strides[0], a.strides[1], a.strides[2]}));
    }

    template <ten::expression View, class Backend = backend> auto spread(const View& whole) const {
        const Backend& on = memory;
        if constexpr (requires { on.spread(whole, given); }) return on.spread(whole, given);
        else return whole;
    }
};

using opdb::with_an_axis;
template <ten::expression X> auto with_an_axis(const X& x) {
    if constexpr (X::rank() == 0) return flatten(x);
    else return x;
}
template <ten::expression X> auto with_three_axes(const X& x) {
    if constexpr (X::rank() == 0) return reshape(x, 1, 1, 1);
    else return x;
}

template <class T, form Statics, class X>
void keep(const operands<T, Statics>& a, const X& result, run& out) {
    if constexpr (requires { result.inverse_indices, result.indices; }) {
        keep(a, std::tie(result.values, result.indices, result.inverse_indices, result.counts),
             out);
    } else if constexpr (requires { result.indices; }) {
        keep(a, std::tie(result.values, result.indices), out);
    } else if constexpr (requires { result.inverse_indices; }) {
        keep(a, std::tie(result.values, result.inverse_indices), out);
    } else if constexpr (requires { result.edges; }) {
        keep(a, std::tie(result.counts, result.edges), out);
    } else if constexpr (requires { result.counts; }) {
        keep(a, std::tie(result.values, result.counts), out);
    } else if constexpr (requires { std::tuple_size<X>::value; }) {
        std::apply([&](const auto&... items) { (keep(a, items, out), ...); }, result);
    } else if constexpr (std::same_as<X, bool>) {
        out.add(ten::tensor<bool>(result));
    } else if constexpr (!ten::expression<X>) {
        for (const auto& item : result) keep(a, item, out);
    } else {
        a.memory.fetch(result, out);
        out.is_statically_empty = out.is_statically_empty && ten::statically_empty<X>;
    }
    // An eager op has already run, so it is judged by how its operand would be read.
    if constexpr (Statics == form::dynamic) {
        if (a.x().empty()) return;
        if constexpr (ten::expression<X> && !requires { result.data(); })
            out.is_supported = result.empty() || a.memory.supports(result);
        else out.is_supported = a.memory.supports(a.x());
    }
}

template <class Call, class T, forms Forms>
void run_call(const char* on, const sample& given, run& out) {
    backend memory{on};
    const auto with = [&]<form Statics>(const operands<T, Statics>& a) { keep(a, Call{}(a), out); };
    if (given.statics == form::dynamic) return with(operands<T, form::dynamic>{given, memory});
    if constexpr (Forms == forms::all) {
        if (given.statics == form::rank_0) with(operands<T, form::rank_0>{given, memory});
        else with(operands<T, form::static_empty>{given, memory});
    }
}

template <class Call, class T, forms Forms>
void add_instance([[maybe_unused]] std::vector<instance>& to) {
    if constexpr (Forms != forms::none)
        to.push_back({type_of<T>, run_call<Call, T, Forms>, Forms == forms::all});
}

template <int Line, std::default_initializable Call> struct call_on_line {};
template <int Line, class Call> constexpr call_on_line<Line, Call> on_line(Call) { return {}; }

template <class First, class... Others, int Line, class Call>
    requires(Line % OPDB_SHARDS != OPDB_SHARD)
void row(const char*, types<First, Others...>, call_on_line<Line, Call>, generator,
         const reference&, tolerance = exact) {}

template <class First, class... Others, int Line, class Call>
void row(const char* name, types<First, Others...>, call_on_line<Line, Call>, generator samples,
         const reference& expected, tolerance allowed = exact) {
    std::vector<instance> instances;
    add_instance<Call, First, forms::OPDB_FIRST>(instances);
    (add_instance<Call, Others, forms::OPDB_OTHERS>(instances), ...);
    const type elements[]{type_of<First>, type_of<Others>...};
    for (const char* on : backend::names)
        add_tests(on, {name, samples, expected, allowed}, elements, instances);
}

} // namespace opdb::inline OPDB_NAMESPACE

// The call of an op on the operands `a`.
#define CALL(...) on_line<__LINE__>([](const auto& a) { return __VA_ARGS__; })
