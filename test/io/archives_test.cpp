#include "folder.hpp"
#include "support/check.hpp"

#include <tenfold/npz.hpp>
#include <tenfold/safetensors.hpp>

using namespace std::string_literals;

namespace files {

struct as_npz {
    using file = ten::npz;
    static void save(const fs::path& path, const auto&... all) { ten::save_npz(path, all...); }
};
struct as_safetensors {
    using file = ten::safetensors;
    static void save(const fs::path& path, const auto&... all) {
        ten::save_safetensors(path, all...);
    }
};
using formats = std::tuple<as_npz, as_safetensors>;

struct archive_folder : folder {
    const fs::path& safe(const std::string& header, const std::string& data = "") const {
        const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{header.size()});
        return raw(std::string(length.begin(), length.end()) + header + data);
    }
    /// A file of one tensor, x.
    const fs::path& safe(const std::string& dtype, const std::string& shape,
                         const std::string& offsets, const std::string& data) const {
        return safe(R"({"x":{"dtype":")" + dtype + R"(","shape":)" + shape + R"(,"data_offsets":)" +
                        offsets + "}}",
                    data);
    }
};

void refused(const fs::path& path, const std::string& cause) {
    CHECK_THROWS(io_error, cause, ten::safetensors(path));
    CHECK_THROWS(io_error, path.string(), ten::safetensors(path));
}

} // namespace files

using namespace files;

BOOST_FIXTURE_TEST_SUITE(archives, archive_folder)

BOOST_AUTO_TEST_CASE_TEMPLATE(what_is_saved_loads, Format, formats) {
    const mat<> x = noise(3, 70);
    Format::save(path, named("b", x(0) > 0), named("c", sum(x)),
                 named("d", ten::zeros<float>(ten::fixed<0>, 2)), named("t", transpose(x)),
                 named("x", x));
    const typename Format::file file(path);
    BOOST_TEST((file.names() == std::vector{"b"s, "c"s, "d"s, "t"s, "x"s}));
    BOOST_TEST((file.shape("t") == std::vector<index_t>{70, 3} && file.shape("c").empty()));
    BOOST_TEST(array_equal(file.template load<float, 2>("x"), x));
    BOOST_TEST(array_equal(file.template load<float, 2>("t"), transpose(x)));
    BOOST_TEST(array_equal(file.template load<int, 1>("b"), x(0) > 0));
    BOOST_TEST(array_equal(file.template load<float, 0>("c"), sum(x)));
    BOOST_TEST(has(file.template load<float, 2>("d"), {0, 2}, {}));

    CHECK_THROWS(io_error, "no tensor called 'y'", file.shape("y"));
    CHECK_THROWS(io_error, "'x': its shape (3, 70) has rank 2", file.template load<float, 0>("x"));
    CHECK_THROWS(io_error, "higher kind", file.template load<int, 2>("x"));

    // An open file stays what it was when its name is saved over.
    Format::save(path);
    BOOST_TEST(array_equal(file.template load<float, 2>("x"), x));
    BOOST_TEST(typename Format::file(path).names().empty());
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_failed_save_leaves_the_old_file, Format, formats) {
    const vec<> small{1, 2}, large = noise(100000);
    Format::save(path, named("x", small));
    const std::string before = contents();
    CHECK_THROWS(value_error, "'x' is given twice",
                 Format::save(path, named("x", small), named("x", large)));
    CHECK_THROWS(value_error, "null character", Format::save(path, named("a\0b"s, small)));
    CHECK_THROWS(error, "", Format::save(path, named("\xff", small)));
    CHECK_THROWS(io_error, "No such file", Format::save(root / "a" / "b", named("x", small)));
    CHECK_THROWS(io_error, "too large", full_disk(1000), Format::save(path, named("x", large)));
    BOOST_TEST(contents() == before);
    BOOST_TEST(std::distance(fs::directory_iterator(root), {}) == 1);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(every_truncation_is_refused, Format, formats) {
    using file = typename Format::file;
    Format::save(path, named("x", vec<>{1, 2}));
    const std::string whole = contents();
    CHECK_THROWS(io_error, "is empty", file(raw("")));
    for (std::size_t length = 1; length < whole.size(); ++length)
        CHECK_THROWS(io_error, "truncated", file(raw(whole.substr(0, length))));
    CHECK_THROWS(io_error, "No such file", file(root / "missing"));
}

BOOST_AUTO_TEST_CASE(a_damaged_member_of_an_archive_is_refused) {
    save_npz(path, named("x", ten::full<std::uint8_t>('A', 20)));
    const std::string whole = contents();
    const auto load_with = [&](std::size_t at, const std::string& bytes) {
        return ten::npz(raw(std::string(whole).replace(at, bytes.size(), bytes))).load<int, 1>("x");
    };
    const std::size_t directory = whole.find("PK\1\2");
    CHECK_THROWS(io_error, "CRC", load_with(whole.find("AAAA"), "B"));
    CHECK_THROWS(io_error, "truncated", load_with(whole.find("(20,)"), "(99,)"));
    CHECK_THROWS(io_error, "more bytes follow", load_with(whole.find("(20,)"), "(10,)"));
    CHECK_THROWS(io_error, "method 12", load_with(directory + 10, "\x0c"));
    CHECK_THROWS(io_error, "that it claims", load_with(directory + 27, "\x70"));
}

BOOST_AUTO_TEST_CASE(a_formula_is_saved) {
    const mat<> w{{1, 2}, {3, 4}};
    save_safetensors(path, named("w", w), named("b", w(0) * 2));

    const ten::safetensors file(path);
    const auto b = file.load<float, 1>("b");
    BOOST_TEST(has(b, {2}, {2, 4}));
}

BOOST_AUTO_TEST_CASE(safetensors_of_other_writers_load) {
    const ten::safetensors file(
        safe(R"( {"f8": {"shape": [1], "data_offsets": [4, 5], "dtype": "F8_E4M3"},
                  "__metadata__": {"shape": "a", "b": [{"dtype": 1}]},
                  "\u0078": {"later": [[null], {"shape": 1.5}], "dtype": "BF16", "shape": [2],
                             "data_offsets": [0, 4]}}  )",
             "\x80\x3f\x20\xc0\x01"));
    BOOST_TEST((file.names() == std::vector{"f8"s, "x"s}));
    BOOST_TEST(has(file.load<float, 1>("x"), {2}, {1, -2.5}));
    CHECK_THROWS(io_error, "'f8': its dtype 'F8_E4M3'", file.load<float, 1>("f8"));
}

BOOST_AUTO_TEST_CASE(an_inconsistent_safetensors_header_is_refused) {
    refused(safe("F32", "[2]", "[0,4]", "abcd"),
            "'x': its dtype and shape need 8 bytes, but it has 4");
    refused(safe("F32", "[1]", "[1,5]", "abcde"), "(1, 5) do not go on from byte 0");
    refused(safe("F32", "[1]", "[0,4]", "abcde"), "1 bytes follow");
    refused(safe("U8", "[1000000000000]", "[0,1000000000000]", ""), "truncated");
    refused(safe("U8", "[0,4294967296,4294967296]", "[0,0]", ""), "overflows");
    refused(safe("U8", "[1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]", "[0,1]", "a"), "limit of 16");
    for (const char* shape :
         {"[-1]", "[1.0]", "[[1]]", "1", "[\"1\"]", "{}", "[9223372036854775808]"})
        refused(safe("U8", shape, "[0,1]", "a"), "must give it");
    for (const char* offsets : {"[0]", "[0,1,1]", "null"})
        refused(safe("U8", "[1]", offsets, "a"), "must give it");
    const std::string entry = R"({"dtype":"U8","shape":[1],"data_offsets":[0,1]})";
    refused(safe(R"({"a":)" + entry + R"(,"b":)" + entry + "}", "a"), "do not go on from byte 1");
    refused(safe(R"({"a":)" + entry + R"(,"a":)" + entry + "}", "a"), "occurs twice");
    refused(safe(R"({"a":{"shape":[1],"shape":[1]}})"), "shape twice");
    refused(safe(R"({"a":{"dtype":"U8"}})"), "lacks");
    refused(safe(R"({"a":3})"), "must give it");
    refused(safe("[]"), "not a JSON object");
    refused(safe("{,"), "not valid JSON");
    refused(raw("\0\0\0\0\0\0\0\x80"s), "longer than the limit");
    refused(raw("version 1\noid sha256:0\nsize 1\n"), "Git LFS");
    save_npz(path, named("x", vec<>{1}));
    refused(path, "zip archive");
}

BOOST_AUTO_TEST_CASE(only_safetensors_has_bfloat16) {
    const vec<ten::bfloat16> x{1, -2.5};
    save_safetensors(path, named("x", x), named("y", vec<>{1 + 0x1p-8, 1 + 0x3p-8}));
    CHECK_THROWS(value_error, "'x': the format has no bfloat16", save_npz(path, named("x", x)));
    const ten::safetensors file(path);
    BOOST_TEST(has(file.load<ten::half, 1>("x"), {2}, {1, -2.5}));
    BOOST_TEST(has(file.load<ten::bfloat16, 1>("y"), {2}, {1, 1 + 0x1p-6}));
}

BOOST_AUTO_TEST_CASE(safetensors_refuses_what_its_format_lacks) {
    CHECK_THROWS(value_error, "complex<double>",
                 save_safetensors(path, named("z", ten::empty<std::complex<double>>(0))));
    CHECK_THROWS(value_error, "reserves", save_safetensors(path, named("__metadata__", vec<>{1})));
    BOOST_TEST(!exists(path));
}

BOOST_AUTO_TEST_SUITE_END()
