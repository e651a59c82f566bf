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
#ifdef _WIN32
    CHECK_THROWS(io_error, "replaces no file that is open", Format::save(path));
    BOOST_TEST(std::distance(fs::directory_iterator(root), {}) == 1);
#else
    Format::save(path);
    BOOST_TEST(typename Format::file(path).names().empty());
#endif
    BOOST_TEST(array_equal(file.template load<float, 2>("x"), x));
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
#ifndef _WIN32
    CHECK_THROWS(io_error, "too large", full_disk(1000), Format::save(path, named("x", large)));
#endif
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

BOOST_AUTO_TEST_CASE(metadata_is_written_and_read) {
    const vec<> w{1, 2};
    ten::save_safetensors(path, {named("w", w)}, {{"format", "pt"}, {"step", "10"}});
    const std::string step = ten::safetensors(path).metadata().at("step");
    BOOST_TEST(step == "10");
    CHECK_THROWS(value_error, "not valid UTF-8",
                 ten::save_safetensors(path, {named("w", w)}, {{"a", "\xff"}}));
    const ten::safetensors other(
        safe(R"({"__metadata__": {"a": "b", "n": 1.50, "list": ["c"], "d": {"e": "f"}}})"));
    BOOST_TEST((other.metadata() == std::map{std::pair{"a"s, "b"s}, {"n", "1.50"}}));
}

BOOST_AUTO_TEST_CASE(a_sharded_model_opens_by_its_index) {
    ten::save_safetensors(root / "one", {named("a", vec<>{1}), named("c", vec<>{3, 4})},
                          {{"format", "pt"}});
    save_safetensors(root / "two", named("b", vec<>{2}), named("unlisted", vec<>{5}));
    path = root / "model.safetensors.index.json";
    const ten::safetensors model(raw("\xef\xbb\xbf{\"metadata\": {\"total_size\": 16},\r\n"
                                     R"("weight_map": {"c": "one", "a": "one", "b": "two"}})"));
    BOOST_TEST((model.names() == std::vector{"a"s, "b"s, "c"s}));
    BOOST_TEST(
        (has(model.load<float, 1>("c"), {2}, {3, 4}) && has(model.load<float, 1>("b"), {1}, {2})));
    BOOST_TEST((model.metadata() == std::map{std::pair{"format"s, "pt"s}, {"total_size", "16"}}));

    refused(raw(R"({"weight_map": {"b": "one"}})"), "'b': it is not in its shard one");
    refused(raw(R"({"weight_map": {"b": "x/../../two"}})"), "is not in the folder");
    refused(raw(R"({"weight_map": {"b": "/two"}})"), "is not in the folder");
    refused(raw(R"({"weight_map": {"b": ["two"]}})"), "the name of a file");
    refused(raw(R"({"hidden_size": 384})"), "no weight_map");
    refused(raw(R"({"weight_map": {)"), "the index is not valid JSON");
    CHECK_THROWS(io_error, "three: No such file",
                 ten::safetensors(raw(R"({"weight_map": {"b": "three"}})")));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(an_integer_must_fit, Format, formats) {
    Format::save(path, named("x", vec<std::int64_t>{-1, 300}));
    const typename Format::file file(path);
    BOOST_TEST(has(file.template load<short, 1>("x"), {2}, {-1, 300}));
    CHECK_THROWS(io_error, "'x': its value 300 does not fit",
                 file.template load<std::int8_t, 1>("x"));
    CHECK_THROWS(io_error, "its value -1 does not fit", file.template load<std::uint64_t, 1>("x"));
}

BOOST_AUTO_TEST_CASE(odd_and_long_names_in_an_archive) {
    const vec<> x{1};
    const std::string longest(65531, 'a');
    CHECK_THROWS(value_error, "a name of 65532 bytes", save_npz(path, named(longest + 'a', x)));
    CHECK_THROWS(io_error, "not valid UTF-8", save_npz(path, named("\xff", x)));

    // NumPy writes names with control characters, and marks as UTF-8 those that are not ASCII.
    save_npz(path, named(longest, x), named("\u00e9?", x), named("b?", x), named("\u00e8", x));
    std::string odd = contents();
    for (const char* name : {"\u00e9?.npy", "b?.npy"})
        for (std::size_t at = 0; (at = odd.find(name)) != std::string::npos;)
            odd[odd.find('?', at)] = '\1';
    const ten::npz file(raw(odd));
    BOOST_TEST((file.names() == std::vector{longest, "\u00e9\1"s, "b\1"s, "\u00e8"s}));
    BOOST_TEST(has(file.load<float, 1>("\u00e9\1"), {1}, {1}));
}

BOOST_AUTO_TEST_CASE(offsets_pass_32_bits) {
    safe(R"({"a": {"dtype": "U8", "shape": [5000000000], "data_offsets": [0, 5000000000]},
             "b": {"dtype": "U8", "shape": [1], "data_offsets": [5000000000, 5000000001]}})");
    fs::resize_file(path, fs::file_size(path) + 5'000'000'000); // a hole, which takes no room
    std::ofstream(path, std::ios::app | std::ios::binary) << 'A';
    BOOST_TEST(has(ten::safetensors(path).load<int, 1>("b"), {1}, {'A'}));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(bfloat16_is_stored, Format, formats) {
    const vec<ten::bfloat16> x{1, -2.5};
    Format::save(path, named("x", x), named("y", vec<>{1 + 0x1p-8, 1 + 0x3p-8}));
    const typename Format::file file(path);
    BOOST_TEST(has(file.template load<ten::half, 1>("x"), {2}, {1, -2.5}));
    BOOST_TEST(has(file.template load<ten::bfloat16, 1>("y"), {2}, {1, 1 + 0x1p-6}));
}

BOOST_AUTO_TEST_CASE(safetensors_refuses_what_its_format_lacks) {
    CHECK_THROWS(value_error, "complex<double>",
                 save_safetensors(path, named("z", ten::empty<std::complex<double>>(0))));
    CHECK_THROWS(value_error, "reserves", save_safetensors(path, named("__metadata__", vec<>{1})));
    BOOST_TEST(!exists(path));
}

BOOST_AUTO_TEST_SUITE_END()
