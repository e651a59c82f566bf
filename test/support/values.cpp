#include "values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <limits>
#include <numeric>
#include <sstream>

namespace values {
namespace {

constexpr std::array names{"bool",    "int8",     "uint8",   "int16",   "int32",    "int64",
                           "float16", "bfloat16", "float32", "float64", "complex64"};

/// Calls f with a zero of the element type.
template <class F> void visit(type t, F f) {
    std::apply([&](auto... zeros) { ((type_of<decltype(zeros)> == t ? f(zeros) : void()), ...); },
               element_types{});
}

template <class T> T narrowed(number value) {
    if constexpr (std::same_as<T, bool>) {
        return value != number{};
    } else if constexpr (std::integral<T>) {
        const real rest = std::fmod(std::trunc(value.real()), 0x1p64L);
        const auto size = static_cast<std::uint64_t>(std::abs(rest));
        return static_cast<T>(rest < 0 ? 0 - size : size);
    } else if constexpr (tenfold::detail::arithmetic<T>) {
        return static_cast<T>(value.real());
    } else {
        return T(value);
    }
}

template <class T> number widened(T value) {
    if constexpr (tenfold::detail::arithmetic<T>) return static_cast<real>(value);
    else return number(value);
}

bool matches(number got, number expected, type t, const tolerance& allowed) {
    if (is_integral(t)) return got == expected;
    const bool is_double = t == type::float64;
    const real eps = is_double ? 0x1p-52L : 0x1p-23L, tiny = is_double ? 0x1p-1022L : 0x1p-126L;
    const real slack =
        allowed.relative == 0
            ? 0
            : eps * (allowed.relative * std::abs(expected) + allowed.absolute) + tiny;
    if (t == type::complex64 && std::isfinite(std::abs(expected)))
        return std::abs(got - expected) <= slack;
    if (t == type::complex64) return !std::isfinite(std::abs(got));
    const real a = got.real(), e = expected.real();
    if (std::isnan(a) || std::isnan(e)) return std::isnan(a) && std::isnan(e);
    if (a == e) return !allowed.signed_zeros || std::signbit(a) == std::signbit(e);
    if (is_float16(t) && std::isfinite(e))
        return converted(e - slack, t).real() <= a && a <= converted(e + slack, t).real();
    return std::isfinite(e) && std::abs(a - e) <= slack;
}

std::string text_of(const outcome& o) {
    if (!o.error.empty()) return o.error + "_error";
    std::string text;
    for (const array& a : o.results)
        text += (text.empty() ? "" : " and ") + (name_of(a.element) + values::text_of(a.extents));
    return text;
}

} // namespace

const char* name_of(type t) { return names.at(static_cast<std::size_t>(t)); }

type type_named(const std::string& name) {
    const auto* const found = std::ranges::find(names, name);
    if (found == names.end()) throw std::invalid_argument("no element type is called " + name);
    return static_cast<type>(found - names.begin());
}

int bits_of(type t) {
    int bits = 0;
    visit(t, [&](auto zero) { bits = 8 * sizeof zero; });
    return bits;
}

number converted(number value, type to) {
    visit(to, [&]<class T>(T) { value = widened(narrowed<T>(value)); });
    return value;
}

index_t size_of(const shape& extents) {
    return std::accumulate(extents.begin(), extents.end(), index_t{1}, std::multiplies{});
}

std::string text_of(const shape& extents) {
    return tenfold::detail::concatenate(
        tenfold::detail::number_list{extents.data(), std::ssize(extents)});
}

std::shared_ptr<const void> encode(type element, const std::vector<number>& items) {
    std::shared_ptr<const void> result;
    visit(element, [&]<class T>(T) {
        auto data = std::make_unique<T[]>(items.size());
        std::ranges::transform(items, data.get(), narrowed<T>);
        result = std::shared_ptr<T[]>(std::move(data));
    });
    return result;
}

array decode(type element, shape extents, const void* data) {
    array result{element, std::move(extents), {}};
    visit(element, [&]<class T>(T) {
        for (index_t k = 0; k < size_of(result.extents); ++k)
            result.items.push_back(widened(static_cast<const T*>(data)[k]));
    });
    return result;
}

void outcome::add(type element, const index_t* extents, std::size_t rank, const void* data) {
    results.push_back(decode(element, {extents, extents + rank}, data));
}

outcome attempt(const std::function<void(outcome&)>& call) {
    try {
        outcome result;
        call(result);
        return result;
    } catch (const tenfold::shape_error&) {
        return {{}, "shape"};
    } catch (const tenfold::axis_error&) {
        return {{}, "axis"};
    } catch (const tenfold::empty_error&) {
        return {{}, "empty"};
    } catch (const tenfold::index_error&) {
        return {{}, "index"};
    } catch (const tenfold::value_error&) {
        return {{}, "value"};
    }
}

std::string difference(const outcome& got, const outcome& expected, const tolerance& allowed) {
    if (text_of(got) != text_of(expected))
        return "got " + text_of(got) + ", expected " + text_of(expected);
    for (std::size_t r = 0; r < got.results.size(); ++r) {
        const array &a = got.results[r], &e = expected.results[r];
        for (std::size_t k = 0; k < a.items.size(); ++k) {
            if (matches(a.items[k], e.items.at(k), e.element, allowed)) continue;
            std::ostringstream text;
            text << std::setprecision(19) << "element " << k << " of result " << r << " is "
                 << a.items[k] << ", expected " << e.items[k];
            return text.str();
        }
    }
    return {};
}

} // namespace values
