// Reads the subscripts of an einsum at compile time.
#pragma once

#include <tenfold/ops/contraction.hpp>

#include <string_view>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A string literal as a template argument.
template <std::size_t N> struct subscripts {
    char letters[N]{};

    consteval subscripts(const char (&text)[N]) { std::copy_n(text, N, letters); }
    constexpr std::string_view text() const { return {letters, N - 1}; }
};

/// As `text.find(part)`, which is no constant for g++ under UBSan.
constexpr std::size_t position_of(std::string_view text, std::string_view part) {
    for (std::size_t k = 0; k < text.size(); ++k)
        if (text.substr(k).starts_with(part)) return k;
    return std::string_view::npos;
}

enum class subscript_fault { sound, syntax, operands, rank, output, too_many };

/// Where the axes of Count operands lie among the joint ones.
template <int Count> struct pairing {
    subscript_fault fault = subscript_fault::sound;
    int joint = 0, kept = 0;
    array<joint_axes, Count> along{};
    array<axis_set, Count> spanned{};

    constexpr void place(int operand, int axis, int joint_axis) {
        along[operand][axis] = joint_axis;
        spanned[operand] |= axis_bit(joint_axis);
    }
    constexpr axis_set summed() const { return axis_bit(joint) - axis_bit(kept); }
};

/// The labels of one operand's axes, or of the result's. A letter is its own label; the axes under
/// an ellipsis have the smaller ones below `max_rank`, which end at its last axis.
struct label_list {
    array<int, 2 * max_rank> labels{};
    int count = 0;
    int ellipsis = -1; ///< how many letters come before it, if there is one
    bool is_readable = true;

    constexpr explicit label_list(std::string_view text) {
        for (; !text.empty(); text.remove_prefix(1)) {
            const char c = text.front();
            if (text.starts_with("...") && ellipsis < 0) {
                ellipsis = count;
                text.remove_prefix(2);
            } else if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) {
                if (count <= max_rank) labels[count++] = static_cast<unsigned char>(c);
            } else if (c != ' ') {
                is_readable = false;
            }
        }
    }

    constexpr void expand_ellipsis(int axes) {
        if (ellipsis < 0) return;
        for (int k = count - 1; k >= ellipsis; --k) labels[k + axes] = labels[k];
        for (int k = 0; k < axes; ++k) labels[ellipsis + k] = max_rank - axes + k;
        count += axes;
    }
};

/// As in PyTorch, an ellipsis that the output leaves out is summed over.
template <index_t Count>
constexpr pairing<int{Count}> read_subscripts(std::string_view text,
                                              const array<int, Count>& ranks) {
    using enum subscript_fault;
    constexpr int labels = 128;
    const std::size_t arrow = position_of(text, "->");
    const bool is_explicit = arrow != text.npos;
    std::string_view inputs = text.substr(0, arrow);
    if (std::ranges::count(inputs, ',') != Count - 1) return {operands};

    array<array<int, max_rank>, Count> given{};
    array<int, labels> uses{};
    int unnamed = 0;
    for (int operand = 0; operand < Count; ++operand) {
        label_list list(inputs.substr(0, position_of(inputs, ",")));
        inputs.remove_prefix(position_of(inputs, ",") + 1);
        if (!list.is_readable) return {syntax};
        const int rest = ranks[operand] - list.count;
        if (rest < 0 || (rest > 0 && list.ellipsis < 0)) return {rank};
        list.expand_ellipsis(rest);
        unnamed = most(unnamed, rest);
        for (int k = 0; k < list.count; ++k) ++uses[given[operand][k] = list.labels[k]];
    }
    if (labels - std::ranges::count(uses, 0) > max_rank) return {too_many};

    label_list result(is_explicit ? text.substr(arrow + 2) : "...");
    if (!result.is_readable) return {syntax};
    if (result.count > max_rank) return {output};
    result.expand_ellipsis(unnamed);
    for (int letter = max_rank; !is_explicit && letter < labels; ++letter)
        if (uses[letter] == 1) result.labels[result.count++] = letter;

    pairing<int{Count}> found{.kept = result.count};
    array<int, labels> number{}; // of each label's joint axis, from 1
    for (int k = 0; k < result.count; ++k) {
        const int label = result.labels[k];
        if (uses[label] == 0 || number[label] != 0) return {output};
        number[label] = ++found.joint;
    }
    for (int operand = 0; operand < Count; ++operand) {
        for (int k = 0; k < ranks[operand]; ++k) {
            int& own = number[given[operand][k]];
            if (own == 0) own = ++found.joint;
            found.place(operand, k, own - 1);
        }
    }
    return found;
}

template <subscript_fault Fault> constexpr bool check_subscripts() {
    using enum subscript_fault;
    static_assert(Fault != syntax, "tenfold: the subscripts of einsum are letters and at most one "
                                   "... for each operand, with commas and perhaps one ->");
    static_assert(Fault != operands,
                  "tenfold: einsum needs one list of subscripts for each operand");
    static_assert(Fault != rank, "tenfold: the subscripts of einsum do not fit an operand's rank; "
                                 "... stands for any further axes");
    static_assert(Fault != output, "tenfold: each subscript after the -> of einsum must occur "
                                   "before it, and only once after it");
    static_assert(Fault != too_many,
                  "tenfold: einsum and tensordot take at most 16 distinct axes in all");
    return Fault == sound;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
