// The generic tests: each row on each back end, and the support table that follows from them.
#include "samples.hpp"

#include <boost/algorithm/string.hpp>
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <regex>
#include <set>
#include <sstream>

namespace opdb {
namespace {

/// The columns of the support table. An emulation supports what its original does.
constexpr std::array all_backends{"plain", "simd", "threads", "cuda"};

/// A line of unsupported.txt.
struct exclusion {
    std::string backend, op, element, reason;

    bool matches(const std::string& on, const std::string& name, type t) const {
        return (backend == "*" || on.starts_with(backend)) && (op == "*" || op == name) &&
               (element == "*" || element == name_of(t));
    }
};

std::vector<exclusion> read_exclusions() {
    const std::regex entry(R"(\s*(\S+)\s+(\S+)\s+(\S+?)\s*:\s*(\S.*?)\s*)"),
        blank(R"(\s*(#.*)?\s*)");
    std::ifstream file("test/opdb/unsupported.txt");
    BOOST_TEST_REQUIRE(file.is_open(), "run this from the root of the checkout");
    std::vector<exclusion> all;
    for (std::string line; std::getline(file, line);) {
        std::smatch part;
        if (std::regex_match(line, blank)) continue;
        BOOST_TEST_REQUIRE(std::regex_match(line, part, entry),
                           "unsupported.txt: expected `backend op type: reason`, not: " << line);
        all.push_back({part[1], part[2], part[3], part[4]});
    }
    return all;
}

/// The number of the first entry for a case, counted from 1, or 0.
std::size_t exclusion_of(const std::string& backend, const std::string& name, type t) {
    static const auto all = read_exclusions();
    const auto found =
        std::ranges::find_if(all, [&](auto& e) { return e.matches(backend, name, t); });
    return found == all.end() ? 0 : static_cast<std::size_t>(found - all.begin()) + 1;
}

/// The element types of each op, and the back ends that this program was built with.
struct catalogue {
    std::map<std::string, std::vector<type>> ops;
    std::set<std::string> backends;
};
catalogue& everything() {
    static catalogue all;
    return all;
}

/// Empty for all of them.
std::set<std::string> selected_backends() {
    const char* const list = std::getenv("TENFOLD_TEST_BACKENDS");
    std::set<std::string> names;
    if (list != nullptr) boost::split(names, std::string(list), boost::is_any_of(", "));
    names.erase("");
    return names;
}

/// 16-bit floats take the reference of the same values as floats. Comparing rounds its results.
outcome expected_of(const op& row, sample given, type element) {
    if (!is_float16(element)) return row.expected.of(given);
    for (operand* each : {&given.x, &given.y, &given.z})
        if (each->element == element) each->element = type::float32;
    outcome expected = row.expected.of(given);
    for (array& result : expected.results)
        if (result.element == type::float32) result.element = element;
    return expected;
}

void check(const std::string& backend, const op& row, const instance& on) {
    const std::string title = row.name + " of " + name_of(on.element) + " on " + backend;
    bool is_supported = true;
    for (const sample& s : samples_of(row.samples, on.element)) {
        if (s.statics != form::dynamic && !on.has_static_forms) continue;
        run got;
        const outcome result = attempt([&](outcome& out) {
            on.call(backend.c_str(), s, got);
            out = got;
        });
        const std::string fault = difference(result, expected_of(row, s, on.element), row.allowed);
        BOOST_TEST_REQUIRE(fault.empty(), title << ", " << s.label << ": " << fault);
        if (s.statics == form::static_empty && row.expected.keeps_shape)
            BOOST_TEST(got.is_statically_empty, title << " loses a static zero extent");
        is_supported = is_supported && got.is_supported;
    }
    const bool is_listed = exclusion_of(backend, row.name, on.element) != 0;
    BOOST_TEST(is_supported != is_listed,
               title << (is_listed ? " passes: take it off unsupported.txt"
                                   : " is not supported, and not in unsupported.txt"));
}

std::string support_table() {
    const auto& ops = everything().ops;
    const std::vector<std::string> backends(all_backends.begin(), all_backends.end());
    std::ostringstream text;
    text << "# Support\n\nEach op with the element types that the op database runs it on. Other "
            "integer types and\n"
            "`complex<double>` take the same code, and 16-bit floats that of `float32`. This page "
            "is generated: see "
            "[testing.md](testing.md).\n"
            "[cuda.md](cuda.md) says how the last column was tested, and [mpi.md](mpi.md) what "
            "works across processes.\nThere the eager ops, reading `x(mask)`, `x(mask) = values` "
            "and "
            "`x(indices) = values` do not compile.\n\n"
         << "| Op | Tested on | " << boost::join(backends, " | ") << " |\n|---|---|";
    for (std::size_t k = 0; k < backends.size(); ++k) text << "---|";
    for (const auto& [name, elements] : ops) {
        text << "\n| `" << name << "` |";
        for (const type t : elements) text << ' ' << name_of(t);
        for (const std::string& backend : backends) {
            std::map<std::size_t, std::string> left_out;
            for (const type t : elements)
                left_out[exclusion_of(backend, name, t)] += std::string(" ") + name_of(t);
            const bool has_some = left_out.erase(0) > 0;
            text << (has_some ? " | yes" : " | no");
            for (const auto& [number, list] : left_out)
                text << (has_some ? ", but not" + list : "") << " (" << number << ")";
        }
        text << " |";
    }
    text << "\n\n";
    int number = 0;
    for (const exclusion& e : read_exclusions())
        text << ++number << ". " << e.backend << ": " << e.reason << ".\n";
    return text.str();
}

} // namespace

void add_tests(const char* backend, const op& row, std::span<const type> elements,
               std::span<const instance> instances) {
    everything().backends.insert(backend);
    std::ranges::sort(everything().ops[row.name] = {elements.begin(), elements.end()});

    if (const auto names = selected_backends(); !names.empty() && !names.contains(backend)) return;
    static const std::regex separators(R"(\W+)");
    for (const instance& on : instances) {
        const std::string name = std::regex_replace(
            backend + ("_" + row.name) + "_" + name_of(on.element), separators, "_");
        boost::unit_test::framework::master_test_suite().add(boost::unit_test::make_test_case(
            boost::function<void()>([=] { check(backend, row, on); }), name, __FILE__, __LINE__));
    }
}

BOOST_AUTO_TEST_CASE(the_selected_back_ends_exist) {
    BOOST_TEST(!everything().backends.empty());
    for (const std::string& name : selected_backends())
        BOOST_TEST(everything().backends.contains(name),
                   "TENFOLD_TEST_BACKENDS: no back end is called " << name);
}

BOOST_AUTO_TEST_CASE(the_exclusions_can_be_read) { BOOST_TEST(!read_exclusions().empty()); }

BOOST_AUTO_TEST_CASE(each_exclusion_matches_a_case, *boost::unit_test::enable_if<HAS_EVERY_ROW>()) {
    for (const exclusion& e : read_exclusions()) {
        bool is_used = false;
        for (const char* backend : all_backends)
            for (const auto& [name, elements] : everything().ops)
                for (const type t : elements) is_used = is_used || e.matches(backend, name, t);
        BOOST_TEST(is_used, "unsupported.txt: nothing matches " << e.backend << ' ' << e.op << ' '
                                                                << e.element);
    }
}

BOOST_AUTO_TEST_CASE(the_support_table_is_current, *boost::unit_test::enable_if<HAS_EVERY_ROW>()) {
    const char* const path = "docs/support.md";
    if (std::getenv("TENFOLD_WRITE_DOCS") != nullptr) std::ofstream(path) << support_table();
    std::ostringstream written;
    written << std::ifstream(path).rdbuf();
    BOOST_TEST((written.str() == support_table()),
               "docs/support.md is stale: run with TENFOLD_WRITE_DOCS=1");
}

} // namespace opdb
