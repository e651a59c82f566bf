// operator<<, in the style of NumPy's print.
#pragma once

#include <tenfold/io/format.hpp>
#include <tenfold/tensor/tensor.hpp>

#include <ostream>

namespace tenfold {
namespace detail {

/// NumPy's limits: past `print_threshold` elements, only the ends of each long axis are shown.
inline constexpr index_t print_threshold = 1000, print_edge = 3;
inline constexpr std::size_t print_line_width = 75;

/// Puts brackets around row-major cells.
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

inline namespace TENFOLD_ABI {

/// The elements that are shown: all of them, but only the ends of the `elided` axes.
template <expression X> auto shown_elements(const X& x, axis_set elided) {
    constexpr int rank = rank_v<X>;
    if constexpr (2 * rank <= max_rank) {
        // Each axis becomes two, the end and the place in it, so that nothing else is computed.
        index_map<2 * rank, rank> map;
        for (int k = 0; k < rank; ++k) {
            const index_t extent = shape_of(x)[k];
            map.follow(2 * k, k, contains(elided, k) ? 2 : 1, extent - print_edge);
            map.follow(2 * k + 1, k, contains(elided, k) ? print_edge : extent);
        }
        return value_on_host(reindexed<dynamic_extents<2 * rank>, false>(x, map));
    } else {
        return value_on_host(x);
    }
}

} // namespace TENFOLD_ABI
} // namespace detail

inline namespace TENFOLD_ABI {

/// Floats show at most the stream's precision in digits after the point, or after std::fixed
/// exactly so many. Rank 0 prints as its value.
template <expression X>
    requires(!detail::sharded<X>)
std::ostream& operator<<(std::ostream& out, const X& x) {
    using T = detail::value_t<X>;
    constexpr int rank = detail::rank_v<X>;
    if constexpr (rank == 0) {
        if constexpr (std::same_as<T, bool>) return out << (x.item() ? "True" : "False");
        else if constexpr (std::integral<T>) return out << +x.item();
        else if constexpr (detail::float16<T>)
            return out << tensor<float>(detail::shown_as(x.item(), out));
        else if (const T value = x.item(); std::floating_point<T> && detail::simd::is_nan(value))
            return out << "nan"; // never -nan
        else return out << value;
    } else {
        if (x.empty()) return out << "[]";
        auto shape = detail::shape_of(x);
        detail::axis_set elided = 0;
        for (int k = 0; k < rank && 2 * rank <= max_rank && x.size() > detail::print_threshold;
             ++k) {
            if (shape[k] <= 2 * detail::print_edge) continue;
            elided |= detail::axis_bit(k);
            shape[k] = 2 * detail::print_edge;
        }
        const auto shown = detail::shown_elements(x, elided);
        const detail::cells texts =
            detail::format_elements(std::span<const T>(shown.begin(), shown.end()), out);
        return out << detail::bracket_writer(texts, shape.begin(), rank, elided).text();
    }
}

} // namespace TENFOLD_ABI
} // namespace tenfold
