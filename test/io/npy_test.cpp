#include "folder.hpp"
#include "support/check.hpp"

#include <tenfold/npy.hpp>

#include <locale>

using namespace std::string_literals;

namespace files {

struct npy_folder : folder {
    const fs::path& npy(const std::string& dictionary, const std::string& data,
                        char version = 1) const {
        const std::string length{static_cast<char>(dictionary.size()), 0, 0, 0};
        return raw("\x93NUMPY"s + version + '\0' + length.substr(0, version == 1 ? 2 : 4) +
                   dictionary + data);
    }
    const fs::path& array(const std::string& descr, const std::string& shape,
                          const std::string& data = "") const {
        return npy("{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + ", }\n",
                   data);
    }
    void refused(const fs::path& file, const std::string& cause) const {
        CHECK_THROWS(io_error, cause, ten::load_npy<double, 1>(file));
        CHECK_THROWS(io_error, root.string(), ten::load_npy<double, 1>(file));
    }
};

struct grouping : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
};

} // namespace files

using namespace files;

BOOST_FIXTURE_TEST_SUITE(npy, npy_folder)

BOOST_AUTO_TEST_CASE(we_write_what_numpy_writes) {
    save_npy(path, vec<std::int16_t>{1, 258});
    BOOST_TEST(contents() ==
               "\x93NUMPY\1\0\x76\0{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }"s +
                   std::string(60, ' ') + "\n\1\0\2\1"s);
}

BOOST_AUTO_TEST_CASE(halves_are_numpys_float16) {
    save_npy(path, vec<ten::half>{-1.5});
    BOOST_TEST((contents().find("'<f2'") != std::string::npos && contents().ends_with("\0\xbe"s)));
    BOOST_TEST(has(ten::load_npy<ten::half, 1>(array("'>f2'", "(1,)", "\xbe\0"s)), {1}, {-1.5}));
}

BOOST_AUTO_TEST_CASE(round_trips) {
    const mat<> x = noise(3, 1200);
    const std::locale before =
        std::locale::global(std::locale(std::locale::classic(), new grouping));
    save_npy(path, transpose(x));
    BOOST_TEST(compare(to_naive(ten::load_npy<double, 2>(path)), to_naive(transpose(x)), 0));
    std::locale::global(before);
    save_npy(path, ten::tensor<bool>(true));
    BOOST_TEST(has(ten::load_npy<double, 0>(path), {}, {1}));
    save_npy(path, ten::tensor<float, 0, 3>{});
    BOOST_TEST(has(ten::load_npy<double, 2>(path), {0, 3}, {}));
    BOOST_TEST(std::distance(fs::directory_iterator(root), {}) == 1);
}

BOOST_AUTO_TEST_CASE(versions_orders_and_types) {
    for (const char version : {'\1', '\2', '\3'})
        BOOST_TEST(has(ten::load_npy<double, 2>(
                           npy(R"({"shape":(2L, 3L),"fortran_order" : True,"descr":"|u1"})",
                               "\1\2\3\4\5\6", version)),
                       {2, 3}, {1, 3, 5, 2, 4, 6}));
    BOOST_TEST(
        has(ten::load_npy<double, 1>(array("'>i2'", "(2,)", "\1\2\xff\xfe")), {2}, {258, -2}));
    BOOST_TEST(has(ten::load_npy<double, 1>(array("'<f2'", "(3,)", "\0\xbe\1\0\0\x7c"s)), {3},
                   {-1.5, 0x1p-24, inf}));
    BOOST_TEST(has(ten::load_npy<bool, 1>(array("'|b1'", "(2,)", "\0\7"s)), {2}, {0, 1}));
    BOOST_TEST(
        (ten::load_npy<std::complex<float>, 0>(array("'>c8'", "()", "\x3f\x80\0\0\x40\0\0\0"s))
             .item() == std::complex<float>(1, 2)));
}

BOOST_AUTO_TEST_CASE(bad_files_name_the_file_and_the_cause) {
    refused(root / "missing.npy", "No such file");
    refused(root, "directory");
    refused(raw(""), "empty");
    refused(raw("1,2,3\n4,5,6\n"), "not a .npy file");
    refused(raw("PK\3\4 and more"), ".npz");
    refused(npy("{}", "", 4), "version 4.0");
    refused(raw("\x93NUMPY\2\0\xff\xff\xff\xff"s), "longer than the limit");
    refused(npy("{'descr': '<f4'}", ""), "lacks");
    refused(npy("{'descr': '<f4", ""), "malformed");
    refused(array("'<U3'", "(1,)"), "'<U3'");
    refused(array("[('a', '<f4')]", "(1,)"), "named fields");
    refused(array("'<c8'", "(0,)"), "higher kind");
    refused(array("'<f4'", "(0, 3)"), "has rank 2, not rank 1");
    refused(array("'<f4'", "(-1,)"), "negative");
    refused(array("'<f4'", "(99999999999999999999,)"), "overflows");
    refused(array("'<f4'", "(4294967296, 4294967296)"), "too large");
    refused(array("'<f4'", "(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)"), "limit of 16");
    refused(array("'<f4'", "(1000000000000,)", "1234"),
            "needs 4000000000000 bytes, but 4 are left");

    save_npy(path, vec<>{1, 2});
    const std::string whole = contents();
    for (std::size_t length = 1; length < whole.size(); ++length)
        refused(raw(whole.substr(0, length)), "truncated");
}

BOOST_AUTO_TEST_CASE(a_failed_save_leaves_the_old_file_whole) {
    save_npy(path, vec<>{1, 2});
    const std::string before = contents();
    CHECK_THROWS(value_error, "division by zero", save_npy(path, vec<int>{1} % 0));
#ifndef _WIN32
    CHECK_THROWS(io_error, "file: File too large", full_disk(1000), save_npy(path, noise(300)));
#endif
    BOOST_TEST(contents() == before);
    BOOST_TEST(std::distance(fs::directory_iterator(root), {}) == 1);
    CHECK_THROWS(io_error, "No such file", save_npy(root / "missing" / "a.npy", vec<>{1}));
}

#ifndef _WIN32 // where MinGW has no symbolic links
BOOST_AUTO_TEST_CASE(saving_keeps_links_and_permissions) {
    save_npy(path, vec<>{1});
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(path, root / "link.npy");
    save_npy(root / "link.npy", vec<>{2});
    BOOST_TEST(has(ten::load_npy<double, 1>(path), {1}, {2}));
    BOOST_TEST(
        (fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write)));
}

BOOST_AUTO_TEST_CASE(saving_creates_the_target_of_a_dangling_link) {
    fs::create_directory(root / "runs");
    fs::create_symlink("runs/last.npy", root / "latest.npy");
    fs::create_symlink("first.npy", root / "runs/last.npy");
    save_npy(root / "latest.npy", vec<>{2});
    BOOST_TEST((fs::is_symlink(root / "latest.npy") && fs::is_symlink(root / "runs/last.npy")));
    BOOST_TEST(has(ten::load_npy<float, 1>(root / "runs/first.npy"), {1}, {2}));
    fs::create_symlink("loop.npy", root / "loop.npy");
    CHECK_THROWS(io_error, "ymbolic link", save_npy(root / "loop.npy", vec<>{2}));
}
#endif

BOOST_AUTO_TEST_CASE(bfloat16_is_two_raw_bytes_as_in_jax) {
    save_npy(path, vec<ten::bfloat16>{1, -2.5});
    BOOST_TEST(
        (contents().find("'descr': '<V2'") == 11 && contents().ends_with("\x80\x3f\x20\xc0")));
    BOOST_TEST(has(ten::load_npy<ten::bfloat16, 1>(path), {2}, {1, -2.5}));
    BOOST_TEST(has(ten::load_npy<float, 1>(raw(contents().replace(21, 1, "|"))), {2}, {1, -2.5}));
}

BOOST_AUTO_TEST_CASE(an_integer_must_fit_the_type_asked_for) {
    save_npy(path, vec<std::uint64_t>{7, UINT64_MAX});
    CHECK_THROWS(io_error, "its value 18446744073709551615 does not fit",
                 ten::load_npy<std::int64_t, 1>(path));
    save_npy(path, vec<std::int64_t>{INT32_MIN, INT32_MAX});
    BOOST_TEST(has(ten::load_npy<int, 1>(path), {2}, {INT32_MIN, INT32_MAX}));
}

BOOST_AUTO_TEST_SUITE_END()
