// Reads the oracle's cases, and runs each through the call that was generated for its signature.
#include "runner.hpp"

#include <boost/property_tree/json_parser.hpp>
#include <boost/test/unit_test.hpp>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <set>

namespace oracle {
namespace {

// A property tree keeps numbers as text, so each is read in its own type.
using json = boost::property_tree::ptree;

/// By file and line.
auto& calls() {
    static std::map<std::string, std::map<int, call>> all;
    return all;
}

values::real number_in(const json& item, values::type element) {
    const std::string& text = item.data();
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;
    if (element == values::type::float32) return std::strtof(text.c_str(), nullptr);
    if (element == values::type::float64) return std::strtod(text.c_str(), nullptr);
    return std::stold(text);
}

values::array array_in(const json& item) {
    values::array result{values::type_named(item.get<std::string>("dtype")), {}, {}};
    for (const auto& [key, extent] : item.get_child("shape"))
        result.extents.push_back(extent.get_value<index_t>());
    for (const auto& [key, value] : item.get_child("data"))
        result.items.emplace_back(number_in(value, result.element));
    if (std::ssize(result.items) != values::size_of(result.extents))
        throw std::invalid_argument("the data do not fill shape " +
                                    values::text_of(result.extents));
    return result;
}

arguments arguments_in(const json& item) {
    arguments result;
    for (const auto& [key, input] : item.get_child("inputs")) {
        if (const auto scalar = input.get_child_optional("scalar")) {
            const bool is_float = input.get<std::string>("kind") == "float";
            result.inputs.push_back(
                {{},
                 {},
                 number_in(*scalar, is_float ? values::type::float64 : values::type::int64)});
        } else {
            const values::array x = array_in(input);
            result.inputs.push_back({x.extents, values::encode(x.element, x.items), 0});
        }
    }
    const json none;
    for (const auto& [name, arg] : item.get_child("args", none)) {
        if (name == "dtype") continue;
        auto& list = result.args[name];
        if (!arg.data().empty()) list.push_back(number_in(arg, values::type::int64));
        for (const auto& [key, value] : arg) list.push_back(number_in(value, values::type::int64));
    }
    return result;
}

/// The oracle's README gives these.
values::tolerance tolerance_of(const std::string& op) {
    const auto is_in = [&](const std::set<std::string>& ops) { return ops.contains(op); };
    if (is_in({"sqrt",  "rsqrt", "exp",   "exp2",     "expm1", "log",  "log2", "log10",
               "log1p", "sin",   "cos",   "tan",      "asin",  "acos", "atan", "sinh",
               "cosh",  "tanh",  "asinh", "acosh",    "atanh", "erf",  "erfc", "sigmoid",
               "silu",  "pow",   "atan2", "softplus", "hypot"}))
        return values::few_ulp;
    if (is_in({"gelu", "lgamma", "logaddexp"})) return values::near_one_or_few_ulp;
    if (is_in({"sum", "prod", "mean", "var", "std", "logsumexp", "nansum", "nanmean", "norm",
               "cumsum", "cumprod", "logcumsumexp", "softmax", "log_softmax", "layer_norm",
               "rms_norm", "scatter_add", "matmul"}))
        return values::accumulated;
    return values::exact;
}

/// NumPy's take, for indices of any rank.
values::array taken(const values::array& x, const values::array& indices, index_t axis) {
    const auto along = x.extents.begin() + (axis < 0 ? axis + x.rank() : axis);
    values::array y{x.element, {x.extents.begin(), along}, {}};
    const index_t before = values::size_of(y.extents),
                  after = values::size_of({along + 1, x.extents.end()});
    y.extents.insert(y.extents.end(), indices.extents.begin(), indices.extents.end());
    y.extents.insert(y.extents.end(), along + 1, x.extents.end());
    for (index_t k = 0; k < before; ++k)
        for (const values::number index : indices.items)
            std::copy_n(x.items.begin() + (k * *along + static_cast<index_t>(index.real())) * after,
                        after, std::back_inserter(y.items));
    return y;
}

/// PyTorch refuses the norms of rank 0, and a take by a matrix, where tenfold promises a result.
/// These cases are held to the formula for one element, and to NumPy's take.
bool amend(const json& item, const arguments& given, values::outcome& expected) {
    const auto op = item.get<std::string>("op");
    if (op == "take" && given.inputs[1].extents.size() > 1) {
        const json& inputs = item.get_child("inputs");
        expected = {{taken(array_in(inputs.front().second), array_in(inputs.back().second),
                           given.integer("axis"))},
                    {}};
        return true;
    }
    if ((op != "layer_norm" && op != "rms_norm") || expected.error != "shape" ||
        !given.inputs[0].extents.empty())
        return false;
    values::array y = array_in(item.get_child("inputs").front().second);
    const values::real x = y.items[0].real(), centred = x - (op == "layer_norm" ? x : 0);
    y.items[0] = centred / std::sqrt(centred * centred + given.floating("eps"));
    expected = {{y}, {}};
    return true;
}

struct tally {
    int passed = 0, failed = 0, skipped = 0, amended = 0;

    /// Returns what is wrong, or nothing.
    std::string run(const std::string& line, call generated) {
        json item;
        std::istringstream text(line);
        boost::property_tree::read_json(text, item);
        const arguments given = arguments_in(item);
        values::outcome expected{{}, item.get("error", "")};
        if (expected.error.empty())
            for (const auto& [key, output] : item.get_child("outputs"))
                expected.results.push_back(array_in(output));
        amended += amend(item, given, expected) ? 1 : 0;
        const auto fault =
            difference(values::attempt([&](values::outcome& out) { generated(given, out); }),
                       expected, tolerance_of(item.get<std::string>("op")));
        return fault.empty() ? fault : item.get("id", "") + ": " + fault;
    }
};

} // namespace

index_t arguments::integer(const char* name, std::size_t k) const {
    return static_cast<index_t>(args.at(name).at(k));
}

double arguments::floating(const char* name) const {
    return static_cast<double>(args.at(name).at(0));
}

signature::signature(const char* file, std::initializer_list<int> lines, call run) {
    for (const int line : lines) calls()[file][line] = run;
}

BOOST_AUTO_TEST_CASE(every_case) {
    tally count;
    for (const auto& [file, lines] : calls()) {
        std::ifstream in(file);
        int at = 0;
        for (const auto& [number, generated] : lines) {
            std::string line, fault;
            for (; at < number; ++at) std::getline(in, line);
            if (generated == nullptr) {
                ++count.skipped;
                continue;
            }
            try {
                fault = count.run(line, generated);
            } catch (const std::exception& error) {
                fault = error.what();
            }
            ++(fault.empty() ? count.passed : count.failed);
            BOOST_TEST(fault.empty(), file << ':' << number << ": " << fault);
        }
    }
    std::cout << "oracle: " << count.passed << " passed, " << count.failed << " failed, "
              << count.skipped << " skipped\n";
    if (count.amended > 0)
        std::cout << count.amended
                  << " of them expect an error from a norm of rank 0 or a take by a matrix, and "
                     "were held "
                  << "to the result that tenfold promises instead\n";
}

} // namespace oracle
