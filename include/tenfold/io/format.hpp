// Elements as text.
#pragma once

#include <tenfold/core/axes.hpp>
#include <tenfold/core/promotion.hpp>

#include <charconv>
#include <cmath>
#include <span>
#include <sstream>
#include <string>
#include <vector>

namespace tenfold::detail {

using cells = std::vector<std::string>;

/// NumPy's limits: past `print_threshold` elements, only the ends of each long axis are shown.
inline constexpr index_t print_threshold = 1000, print_edge = 3;

TENFOLD_ONCE void align_right(cells& texts);

/// Puts brackets around row-major cells, and dots into the `elided` axes.
TENFOLD_ONCE std::string in_brackets(const cells& texts, const index_t* shape, int rank,
                                     axis_set elided);

/// After std::fixed or std::scientific, each number is as the stream has it. Else all are as in
/// NumPy.
template <std::floating_point T>
TENFOLD_ONCE cells format_reals(std::span<const T> values, const std::ostream& style,
                                bool always_signed = false);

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

/// The float that a value is shown as: as in NumPy, it has the fewest digits that identify the
/// value, unless the stream is set to a number of them.
template <float16 T> float shown_as(T value, const std::ostream& style) {
    const float exact = value;
    if ((style.flags() & std::ios::floatfield) != 0) return exact;
    for (int digits = 1; digits <= std::numeric_limits<T>::max_digits10; ++digits) {
        char text[32];
        char* const end =
            std::to_chars(text, std::end(text), exact, std::chars_format::general, digits).ptr;
        std::istringstream reader(std::string(text, end)); // libc++ has no from_chars for reals
        reader.imbue(std::locale::classic());
        if (double read = 0; reader >> read && T(static_cast<float>(read)).bits() == value.bits())
            return static_cast<float>(read);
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
