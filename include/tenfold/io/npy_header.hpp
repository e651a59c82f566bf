// The header of a .npy file: a magic string, a version, a length and a Python dictionary.
#pragma once

#include <tenfold/io/array_format.hpp>

#include <bit>
#include <charconv>
#include <string_view>

namespace tenfold::detail::npy {

inline constexpr std::string_view magic = "\x93NUMPY";
inline constexpr index_t max_header_bytes = 1 << 20;
inline constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

/// Reads {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), } as Python would: in any order,
/// with either quote and any spacing.
class dictionary_parser {
  public:
    dictionary_parser(const file& source, std::string_view text) : file_(source), rest_(text) {}

    array_format parse() {
        array_format result;
        bool has_order = false, has_shape = false;
        expect("{");
        while (!accept("}")) {
            const std::string_view key = quoted();
            expect(":");
            if (key == "descr") {
                parse_descr(result);
            } else if (key == "fortran_order") {
                result.fortran_order = accept("True");
                if (!result.fortran_order) expect("False");
                has_order = true;
            } else if (key == "shape") {
                parse_shape(result);
                has_shape = true;
            } else {
                malformed("the key descr, fortran_order or shape");
            }
            if (!accept(",") && !rest_.starts_with('}')) malformed(", or }");
        }
        if (result.kind == 0 || !has_order || !has_shape)
            file_.refuse("the header lacks one of descr, fortran_order and shape");
        return result;
    }

  private:
    const file& file_;
    std::string_view rest_;

    [[noreturn]] void malformed(std::string_view wanted) const {
        file_.refuse("the header is malformed: expected ", wanted);
    }

    void skip_spaces() {
        rest_.remove_prefix(least(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    }

    bool accept(std::string_view token) {
        skip_spaces();
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }
    void expect(std::string_view token) {
        if (!accept(token)) malformed(token);
    }

    std::string_view quoted() {
        const char quote = accept("'") ? '\'' : accept("\"") ? '"' : '\0';
        const std::size_t end = rest_.find(quote);
        if (quote == '\0' || end == std::string_view::npos) malformed("a quoted string");
        return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
    }

    void parse_descr(array_format& to) {
        if (accept("["))
            file_.refuse("it holds records with named fields; save one field as a plain array");
        std::string_view code = quoted();
        to.dtype = code.substr(0, 32);
        if (code.find_first_of("<>|=") == 0) {
            to.is_swapped = code[0] == (native_order == '<' ? '>' : '<');
            code.remove_prefix(1);
        }
        for (const std::string_view known : {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8",
                                             "V2", "f2", "f4", "f8", "c8", "c16"}) {
            if (code != known) continue;
            to.kind = code[0];
            to.item_size = code.size() == 3 ? 16 : code[1] - '0';
            return;
        }
        file_.refuse(
            "its dtype '", to.dtype,
            "' is not a bool, an integer, or a float or complex of up to double precision");
    }

    void parse_shape(array_format& to) {
        expect("(");
        for (to.rank = 0; !accept(")"); ++to.rank) {
            if (to.rank == max_rank)
                file_.refuse("its rank is higher than the limit of ", max_rank);
            index_t& extent = to.shape[to.rank];
            const auto [end, status] =
                std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
            if (status == std::errc::result_out_of_range)
                file_.refuse("an extent in its shape overflows 64 bits");
            if (status != std::errc{}) malformed("an extent");
            if (extent < 0) file_.refuse("its shape has the negative extent ", extent);
            rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
            accept("L"); // Python 2 wrote this
            if (!accept(",") && !rest_.starts_with(')')) malformed(", or )");
        }
    }
};

/// Reads the header, and checks that the file holds all the data that it claims.
inline array_format read_header(byte_source& in) {
    if (in.bytes_left() == 0) in.refuse("the file is empty");
    std::string start(static_cast<std::size_t>(least(in.bytes_left(), 6)), '\0');
    in.read(start.data(), std::ssize(start), "the magic string");
    if (start.starts_with("PK"))
        in.refuse("this is a zip archive, such as .npz, not a .npy file; open it with ten::npz");
    if (!magic.starts_with(start))
        in.refuse("this is not a .npy file: it does not start with \\x93NUMPY");

    unsigned char bytes[2];
    in.read(bytes, 2, "the version");
    if (bytes[0] < 1 || bytes[0] > 3 || bytes[1] != 0)
        in.refuse("format version ", +bytes[0], ".", +bytes[1], " is not 1.0, 2.0 or 3.0");
    const std::string text = in.read_header_text(
        in.read_number(bytes[0] == 1 ? 2 : 4, "the header's length"), max_header_bytes);

    array_format result = dictionary_parser(in, text).parse();
    in.require(result.checked_bytes(in), "the data");
    return result;
}

/// A version 1.0 header for row-major data in this machine's byte order.
inline std::string header_text(char kind, std::size_t item_size, number_list shape) {
    std::string extents = concatenate(shape);
    if (shape.count == 1) extents.insert(extents.size() - 1, 1, ',');
    std::string text =
        concatenate("{'descr': '", std::string{item_size == 1 ? '|' : native_order, kind},
                    item_size, "', 'fortran_order': False, 'shape': ", extents, ", }");
    constexpr std::size_t prefix = magic.size() + 4, alignment = 64;
    text.append(alignment - 1 - (prefix + text.size()) % alignment, ' ') += '\n';
    return concatenate(magic,
                       std::string{1, 0, static_cast<char>(text.size() % 256),
                                   static_cast<char>(text.size() / 256)},
                       text);
}

} // namespace tenfold::detail::npy
