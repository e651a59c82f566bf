// Headers after the macros of <windows.h> and X11, for a build with -ffast-math, C++23, and no
// exceptions or RTTI. Boost.Test needs exceptions, so this reports by its exit status.
#define min(a, b) ((a) < (b) ? (a) : (b)) // NOLINT(readability-identifier-naming)
#define max(a, b) ((a) < (b) ? (b) : (a)) // NOLINT(readability-identifier-naming)
// NOLINTBEGIN(readability-identifier-naming)
#define Above 0
#define Complex 0
#define None 0L
#define Success 0
#define True 1
// NOLINTEND(readability-identifier-naming)
#define I 1

#include <tenfold/dlpack.hpp>
#include <tenfold/linalg.hpp>
#include <tenfold/npy.hpp>
#include <tenfold/signal.hpp>

#include <sstream>

static_assert(min(1, 2) + max(1, 2) == 3 && Success + I == True);

namespace ten = tenfold;

namespace {

using real = float;
using vector = ten::dynamic_tensor<real, 1>;

constexpr real highest = (std::numeric_limits<real>::max)();

int failures = 0;

void check(const char* what, long double got, long double wanted) {
    if (std::abs(got - wanted) <= 8 * std::numeric_limits<real>::epsilon() * std::abs(wanted))
        return;
    if (++failures < 50) std::printf("%s gives %.17Lg, not %.17Lg\n", what, got, wanted);
}

void sweep(const char* what, real from, real to, vector (*ours)(const vector&),
           long double (*theirs)(long double)) {
    const vector x = ten::linspace<real>(from, to, 997), y = ours(x);
    for (ten::index_t k = 0; k < x.size(); ++k) check(what, y(k), theirs(x(k)));
}
#define SWEEP(f, from, to)                                                                         \
    sweep(#f, from, to, [](const vector& x) { return vector(ten::f(x)); }, f##l)

} // namespace

int main() {
    // These reduce their argument, or correct a rounding, in steps that reassociation would undo.
    SWEEP(exp, -80, 80);
    SWEEP(expm1, -1, 30);
    SWEEP(log, 0.5, 9);
    SWEEP(log1p, -0x1p-20, 0x1p-20);
    SWEEP(sin, -500, 500);
    SWEEP(tanh, -9, 9);
    SWEEP(erfc, -3, 8);
    sweep("round", -99, 99, [](const vector& x) { return vector(round(x)); }, nearbyintl);
    sweep(
        "pow", 1, 99, [](const vector& x) { return vector(pow(x, 7.25)); },
        [](long double x) { return powl(x, 7.25L); });

    sweep(
        "fmod", -498, 498, [](const vector& x) { return vector(fmod(x, 3)); },
        [](long double x) { return fmodl(x, 3); });

    const auto x = ten::from_dlpack<real, 2>(ten::to_dlpack(ten::full(real{0.125}, 1 << 12, 99)));
    for (real& value : ten::wrap(x.data(), 8, 99)(7, ten::slice(8, 9))) value = -3;
    for (const real value : flip(x(0))) check("range-for", value, 0.125L);
    check("sum", sum(softmax(x, 1)).item(), 1 << 12);
    check("var", var(ten::arange<real>(10000, 10003)).item(), 2.L / 3);
    check("mean", mean(x(7)).item(), (98 * 0.125L - 3) / 99);
    check("argmin", static_cast<long double>(argmin(x).item()), 7 * 99 + 8);
    check("min", (ten::min)(x).item(), ten::as_eigen(x).minCoeff());
    check("logcumsumexp", logcumsumexp(x(0), 0)(-1), 0.125L + logl(99));
    check("rfft", ten::fft::rfft(x(ten::slice(8, 11)))(2, 0).real(), 99 * 0.125L);
    check("recurrence", recurrence(1, x(0), 0)(-1), 99 * 0.125L);
    check("sort", sort(x(7)).values(0), -3);
    check("isfinite", isfinite(ten::full(highest)).item(), 1);

    std::ostringstream text;
    text << x(7, ten::slice(7, 9));
    check("printing", text.str() == "[ 0.125 -3.   ]", 1);
    return failures;
}
