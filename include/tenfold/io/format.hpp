// Elements as text, aligned as NumPy aligns them.
#pragma once

#include <tenfold/core/aggregates.hpp>
#include <tenfold/core/promotion.hpp>

#include <charconv>
#include <cmath>
#include <span>
#include <sstream>
#include <string>
#include <vector>

namespace tenfold::detail {

using cells = std::vector<std::string>;

inline void align_right(cells& texts) {
    std::size_t width = 0;
    for (const std::string& text : texts) width = most(width, text.size());
    for (std::string& text : texts) text.insert(0, width - text.size(), ' ');
}

/// A finite number as "-12.", "5" and "e+03".
struct number_parts {
    std::string whole, fraction, exponent;
};

/// The fewest digits that identify `value`, and at most `precision` after the point.
template <std::floating_point T>
number_parts split_number(T value, std::chars_format format, int precision) {
    std::string text(static_cast<std::size_t>(precision) + 64, '\0');
    const auto split = [&](const char* end) {
        const std::string_view all(text.data(), end);
        const std::string_view mantissa = all.substr(0, all.find('e'));
        const std::size_t point = least(mantissa.find('.'), mantissa.size());
        return number_parts{std::string(mantissa.substr(0, point)) + '.',
                            std::string(mantissa.substr(least(point + 1, mantissa.size()))),
                            std::string(all.substr(mantissa.size()))};
    };
    number_parts parts =
        split(std::to_chars(text.data(), text.data() + text.size(), value, format).ptr);
    if (std::ssize(parts.fraction) > precision)
        parts = split(
            std::to_chars(text.data(), text.data() + text.size(), value, format, precision).ptr);
    parts.fraction.erase(parts.fraction.find_last_not_of('0') + 1);
    return parts;
}

/// Lines the numbers up at their points. If their sizes differ widely, all take an exponent.
template <std::floating_point T>
cells format_floats(std::span<const T> values, int precision, bool always_signed) {
    // Not std::isfinite, of which clang warns under -ffast-math.
    const auto is_finite = [](T value) { return std::abs(value) <= std::numeric_limits<T>::max(); };
    T smallest = std::numeric_limits<T>::max(), largest = 0;
    for (const T value : values) {
        if (!is_finite(value) || value == 0) continue;
        smallest = least(smallest, std::abs(value));
        largest = most(largest, std::abs(value));
    }
    const bool scientific = largest >= T(1e8) || smallest < T(1e-4) || largest / smallest > T(1e3);

    std::vector<number_parts> all;
    std::size_t digits = 0;
    for (const T value : values) {
        if (is_finite(value))
            all.push_back(split_number(
                value, scientific ? std::chars_format::scientific : std::chars_format::fixed,
                precision));
        else all.push_back({value < 0 ? "-inf" : value > 0 ? "inf" : "nan", "", ""});
        if (always_signed && all.back().whole[0] != '-') all.back().whole.insert(0, 1, '+');
        digits = most(digits, all.back().fraction.size());
    }
    cells texts;
    for (number_parts& parts : all) {
        if (parts.whole.back() == '.') parts.fraction.resize(digits, scientific ? '0' : ' ');
        texts.push_back(parts.whole + parts.fraction + parts.exponent);
    }
    align_right(texts);
    return texts;
}

/// A value as `style` would print it.
template <class T>
std::string in_style(const T& value, const std::ostream& style, bool always_signed = false) {
    std::ostringstream text;
    text.flags(style.flags());
    if (always_signed) text.setf(std::ios::showpos);
    text.precision(style.precision());
    text << value;
    return text.str();
}

/// After std::fixed or std::scientific, each number is as the stream has it. Else all are as in
/// NumPy.
template <std::floating_point T>
cells format_reals(std::span<const T> values, const std::ostream& style,
                   bool always_signed = false) {
    if ((style.flags() & std::ios::floatfield) == 0)
        return format_floats(values, static_cast<int>(least(most(style.precision(), 0), 64)),
                             always_signed);
    cells texts;
    for (const T value : values) // a NaN has no sign to show
        texts.push_back(in_style(value == value ? value : std::abs(value), style, always_signed));
    align_right(texts);
    return texts;
}

/// The float that a value is shown as: as in NumPy, it has the fewest digits that identify the
/// value, unless the stream is set to a number of them.
template <float16 T> float shown_as(T value, const std::ostream& style) {
    const float exact = value;
    if ((style.flags() & std::ios::floatfield) != 0) return exact;
    for (int digits = 1; digits <= std::numeric_limits<T>::max_digits10; ++digits) {
        char text[32];
        float rounded = 0;
        const char* const end =
            std::to_chars(text, std::end(text), exact, std::chars_format::general, digits).ptr;
        std::from_chars(text, end, rounded);
        if (T(rounded).bits() == value.bits()) return rounded;
    }
    return exact;
}

/// Texts of equal width.
template <class T> cells format_elements(std::span<const T> values, const std::ostream& style) {
    if constexpr (std::floating_point<T>) {
        return format_reals(values, style);
    } else if constexpr (float16<T>) {
        std::vector<float> shown;
        for (const T value : values) shown.push_back(shown_as(value, style));
        return format_reals<float>(shown, style);
    } else if constexpr (is_complex<T>) {
        std::vector<typename T::value_type> real, imaginary;
        for (const T& value : values) {
            real.push_back(value.real());
            imaginary.push_back(value.imag());
        }
        cells texts = format_reals<typename T::value_type>(real, style);
        auto next = texts.begin();
        for (std::string& text : format_reals<typename T::value_type>(imaginary, style, true))
            *next++ += text.insert(text.find_last_not_of(' ') + 1, 1, 'j');
        return texts;
    } else {
        cells texts;
        for (const T& value : values) {
            if constexpr (std::same_as<T, bool>) {
                texts.emplace_back(value ? " True" : "False");
            } else if constexpr (std::integral<T>) {
                texts.push_back(std::to_string(+value));
            } else {
                texts.push_back(in_style(value, style));
            }
        }
        align_right(texts);
        return texts;
    }
}

} // namespace tenfold::detail
