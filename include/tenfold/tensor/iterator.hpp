// The iterator of a view.
#pragma once

#include <tenfold/core/extents.hpp>

#include <iterator>

namespace tenfold::detail {

namespace shared_types {

/// Visits strided elements in row-major order. Pointer is T*, or a wrapper of one.
template <class Pointer, int Rank> class strided_iterator {
  public:
    using iterator_category = typename std::iterator_traits<Pointer>::iterator_category;
    using iterator_concept = std::random_access_iterator_tag;
    using value_type = typename std::iterator_traits<Pointer>::value_type;
    using reference = typename std::iterator_traits<Pointer>::reference;
    using pointer = Pointer;
    using difference_type = index_t;

    constexpr strided_iterator() = default;
    TENFOLD_HD constexpr strided_iterator(Pointer data, const dims<Rank>& shape,
                                          const dims<Rank>& strides, index_t at)
        : data_(data), shape_(shape), strides_(strides) {
        seek(at);
    }

    TENFOLD_HD constexpr reference operator*() const { return data_[position_]; }
    TENFOLD_HD constexpr pointer operator->() const { return data_ + position_; }
    TENFOLD_HD constexpr reference operator[](index_t n) const { return *(*this + n); }

    TENFOLD_HD constexpr strided_iterator& operator++() {
        ++at_;
        if (--left_in_row_ > 0) position_ += strides_[most(Rank - 1, 0)];
        else seek(at_);
        return *this;
    }
    TENFOLD_HD constexpr strided_iterator& operator--() { return *this -= 1; }
    TENFOLD_HD constexpr strided_iterator operator++(int) {
        const strided_iterator before = *this;
        ++*this;
        return before;
    }
    TENFOLD_HD constexpr strided_iterator operator--(int) {
        const strided_iterator before = *this;
        --*this;
        return before;
    }
    TENFOLD_HD constexpr strided_iterator& operator+=(index_t n) {
        seek(at_ + n);
        return *this;
    }
    TENFOLD_HD constexpr strided_iterator& operator-=(index_t n) { return *this += -n; }

    // Members and a template: a plain friend could not be constexpr when Pointer is Thrust's.
    TENFOLD_HD constexpr strided_iterator operator+(index_t n) const {
        return strided_iterator(*this) += n;
    }
    TENFOLD_HD constexpr strided_iterator operator-(index_t n) const { return *this + -n; }
    template <std::integral I>
    friend TENFOLD_HD constexpr strided_iterator operator+(I n, const strided_iterator& a) {
        return a + n;
    }
    TENFOLD_HD constexpr index_t operator-(const strided_iterator& other) const {
        return at_ - other.at_;
    }
    TENFOLD_HD constexpr bool operator==(const strided_iterator& other) const {
        return at_ == other.at_;
    }
    // Spelled out, because the result of <=> cannot be tested in a CUDA kernel.
    TENFOLD_HD constexpr bool operator<(const strided_iterator& other) const {
        return at_ < other.at_;
    }
    TENFOLD_HD constexpr bool operator>(const strided_iterator& other) const {
        return at_ > other.at_;
    }
    TENFOLD_HD constexpr bool operator<=(const strided_iterator& other) const {
        return at_ <= other.at_;
    }
    TENFOLD_HD constexpr bool operator>=(const strided_iterator& other) const {
        return at_ >= other.at_;
    }

  private:
    Pointer data_{};
    dims<Rank> shape_{}, strides_{};
    index_t at_ = 0, position_ = 0, left_in_row_ = 0;

    TENFOLD_HD constexpr void seek(index_t at) {
        at_ = at;
        position_ = 0;
        left_in_row_ = 0;
        for (int k = Rank - 1; k >= 0 && shape_[k] != 0; --k) {
            const index_t digit = k == 0 ? at : at % shape_[k];
            if (k == Rank - 1) left_in_row_ = shape_[k] - digit;
            position_ += digit * strides_[k];
            at /= shape_[k];
        }
    }
};

} // namespace shared_types

} // namespace tenfold::detail
