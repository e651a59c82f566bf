// Times formulas around matrix products, beside the same with each product and factor stored whole.
#include "timing.hpp"

#include <tenfold/eigen.hpp>

#include <cstdio>

namespace ten = tenfold;
using ten::einsum;

namespace {

template <std::integral... Ns> auto values(Ns... extents) {
    static std::uint64_t seed = 0;
    return eval(ten::random::normal<float>(ten::random::key(++seed), extents...) / 4);
}

/// `formula(keep)` applies `keep` to what may be stored.
template <class Formula> void race(const char* name, Formula formula) {
    const auto lazily = [](auto x) { return x; };
    const auto stored = [](const auto& x) { return eval(x); };
    auto y = eval(formula(lazily));
    const timing::result time =
        timing::compare([&] { y = formula(lazily); }, [&] { y = formula(stored); }, 12);
    std::printf("| %s | %.1f ms | %.2f | %.1f MB |\n", name, time.nanoseconds / 1e6, time.ratio,
                static_cast<double>(explain(y, formula(lazily)).scratch_bytes) / 1e6);
}

void race_layers() {
    const auto x = values(2048, 384), up = values(1536, 384), down = values(384, 1536),
               square = values(384, 384);
    const auto bias = values(1536);
    race("bias and gelu", [&](auto keep) { return gelu(keep(einsum<"ti,oi->to">(x, up)) + bias); });
    race("residual and layer norm",
         [&](auto keep) { return layer_norm(x + keep(einsum<"ti,oi->to">(x, square))); });
    race("two layers", [&](auto keep) {
        return einsum<"ti,oi->to">(keep(gelu(keep(einsum<"ti,oi->to">(x, up)) + bias)), down);
    });
    const auto words = values(8192, 384);
    race("logsumexp of logits",
         [&](auto keep) { return logsumexp(keep(einsum<"ti,oi->to">(x, words)), 1); });
}

void race_attention(const char* name, int batch, int tokens, int heads, int width) {
    const auto q = values(batch, tokens, heads, width), k = values(batch, tokens, heads, width),
               v = values(batch, tokens, heads, width);
    race(name, [&](auto keep) {
        return einsum<"bhqk,bkhd->bqhd">(keep(softmax(keep(einsum<"bqhd,bkhd->bhqk">(q, k)), -1)),
                                         v);
    });
}

void race_others() {
    const auto points = values(100000, 32), centres = values(256, 32);
    const auto lengths = eval(sum(square(centres), 1));
    race("nearest of 256 centres", [&](auto keep) {
        return argmin(lengths - 2 * keep(einsum<"ti,oi->to">(points, centres)), 1);
    });
    const auto image = values(32, 130, 130);
    const auto filters = values(96, 32, 3, 3);
    const auto patches = sliding_window(sliding_window(image, 3, 1), 3, 2);
    race("convolution and relu",
         [&](auto keep) { return relu(keep(einsum<"chwij,fcij->fhw">(patches, filters))); });
}

} // namespace

int main() {
    std::puts("| Formula | Time | Over that with products stored | Scratch |\n|---|---|---|---|");
    race_layers();
    race_attention("attention, 16 x 128 tokens", 16, 128, 12, 32);
    race_attention("attention, 2048 tokens", 1, 2048, 4, 64);
    race_others();
}
