// Lines up printed elements, as NumPy does.
#pragma once

#include <tenfold/io/format.hpp>

namespace tenfold::detail {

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

template <std::floating_point T>
cells format_reals(std::span<const T> values, const std::ostream& style, bool always_signed) {
    if ((style.flags() & std::ios::floatfield) == 0)
        return format_floats(values, static_cast<int>(least(most(style.precision(), 0), 64)),
                             always_signed);
    cells texts;
    for (const T value : values) // a NaN has no sign to show
        texts.push_back(in_style(value <= 0 ? value : std::abs(value), style, always_signed));
    align_right(texts);
    return texts;
}

inline constexpr std::size_t print_line_width = 75;

class bracket_writer {
  public:
    bracket_writer(const cells& texts, const index_t* shape, int rank, axis_set elided)
        : next_(texts.begin()), shape_(shape), rank_(rank), elided_(elided) {
        write(0);
    }

    const std::string& text() const { return text_; }

  private:
    cells::const_iterator next_;
    const index_t* shape_;
    int rank_;
    axis_set elided_;
    std::string text_;

    void new_line(int breaks, int indent) {
        text_.erase(text_.find_last_not_of(' ') + 1);
        text_.append(static_cast<std::size_t>(breaks), '\n')
            .append(static_cast<std::size_t>(indent), ' ');
    }

    void separate(int axis, std::size_t next_width) {
        const std::size_t column = text_.size() - (text_.rfind('\n') + 1);
        if (axis + 1 < rank_) new_line(rank_ - axis - 1, axis + 1);
        else if (column + 1 + next_width > print_line_width - static_cast<std::size_t>(rank_))
            new_line(1, rank_);
        else text_ += ' ';
    }

    void write(int axis) {
        text_ += '[';
        for (index_t k = 0; k < shape_[axis]; ++k) {
            if (k == print_edge && contains(elided_, axis)) {
                separate(axis, 3);
                text_ += "...";
            }
            if (k > 0) separate(axis, next_->size());
            if (axis + 1 < rank_) write(axis + 1);
            else text_ += *next_++;
        }
        text_ += ']';
    }
};

inline std::string in_brackets(const cells& texts, const index_t* shape, int rank,
                               axis_set elided) {
    return bracket_writer(texts, shape, rank, elided).text();
}

} // namespace tenfold::detail
