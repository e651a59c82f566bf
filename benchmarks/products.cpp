// products FOLDER PART: times the einsum patterns whose names hold PART. For each it saves the
// operands and the result in FOLDER, prints a line for products.py, and waits while that times
// PyTorch. With no arguments it prints the rates of products with few rows.
#include "timing.hpp"

#include <tenfold/eigen.hpp>
#include <tenfold/npy.hpp>

#include <filesystem>
#include <iostream>
#include <string>

namespace ten = tenfold;
using ten::index_t;

namespace {

std::filesystem::path folder;
std::string wanted;

template <std::integral... Ns> auto values(Ns... extents) {
    static std::uint64_t seed = 0;
    return eval(ten::random::normal<float>(ten::random::key(++seed), extents...));
}

double least_nanoseconds(const timing::work& f, int rounds = 8) {
    return timing::compare(f, [] {}, rounds).nanoseconds;
}

template <ten::detail::subscripts Subscripts, ten::expression... Xs>
void race(const std::string& name, const Xs&... operands) {
    if (name.find(wanted) == std::string::npos) return;
    int count = 0;
    (save_npy(folder / (std::to_string(count++) + ".npy"), operands), ...);
    const auto run = [&] { return eval(ten::einsum<Subscripts>(operands...)); };
    save_npy(folder / "result.npy", run());
    std::cout << name << '\t' << Subscripts.text() << '\t'
              << least_nanoseconds([&] { timing::keep(run().data()); }) << '\n'
              << std::flush;
    std::cin.get();
}

void race_patterns() {
    const auto m = values(512, 512), n = values(512, 512), tall = values(2048, 32);
    const auto v = values(512);
    const auto tokens = values(8, 64, 384), stack = values(64, 64, 64);
    const auto heads = values(8, 128, 12, 32), turned = values(8, 12, 128, 32);
    race<"ij,jk->ik">("matrix product", m, n);
    race<"ji,kj->ik">("both transposed", m, n);
    race<"ni,nj->ij">("Gram matrix", tall, tall);
    race<"bij,bjk->bik">("batch of products", stack, values(64, 64, 64));
    race<"bij,bjk->bik">("batch of 3 x 3", values(20000, 3, 3), values(20000, 3, 3));
    race<"bti,oi->bto">("linear layer", tokens, values(1536, 384));
    race<"bti,oi->bto">("linear layer, 15 rows", values(1, 15, 384), values(1536, 384));
    race<"bti,hdi->bhtd">("into heads", tokens, values(12, 32, 384));
    race<"bqhd,bkhd->bhqk">("attention scores", heads, values(8, 128, 12, 32));
    race<"bhqk,bhkd->bqhd">("attention values", values(8, 12, 128, 128), turned);
    race<"abcd,dbe->ace">("two summed axes", values(24, 24, 24, 24), values(24, 24, 64));
    race<"ij,j->i">("matrix times vector", m, v);
    race<"i,ij->j">("vector times matrix", v, m);
    race<"ij,ij->i">("dots of rows", m, n);
    race<"i,j->ij">("outer product", v, v);
    race<"bii->b">("traces", stack);
    race<"ij,ji->">("trace of a product", m, n);
    race<"i,ij,j->">("bilinear form", v, m, v);
    race<"bi,ij,bj->b">("batch of bilinear forms", tall, values(32, 32), tall);
    race<"bi,oij,bj->bo">("bilinear layer", tall, values(16, 32, 32), tall);
    race<"ij,jk,kl->il">("chain of three", m, n, values(512, 16));
    race<"ijk,ai,bj,ck->abc">("Tucker product", stack, values(48, 64), values(48, 64),
                              values(48, 64));
}

/// GFLOP/s, with weights that stay in cache and with weights that do not.
void print_rates() {
    const auto rate = [](index_t rows, const auto& weights) {
        const auto x = values(rows, weights.extent(0));
        auto y = ten::empty<float>(rows, weights.extent(1));
        return static_cast<int>(2. * static_cast<double>(rows * weights.size()) /
                                least_nanoseconds([&] { y = ten::einsum<"ti,io->to">(x, weights); },
                                                  weights.size() > (1 << 20) ? 16 : 1000));
    };
    const auto small = values(384, 768), large = values(2048, 16384);
    const ten::dynamic_tensor<float, 2> small_turned = transpose(small),
                                        large_turned = transpose(large);
    const ten::dynamic_tensor<std::int8_t, 2> bytes = ten::cast<std::int8_t>(large_turned);
    const ten::dynamic_tensor<ten::bfloat16, 2> rounded = large;
    std::cout << "\nGFLOP/s of a product of few rows, by the size of its weights and the order "
                 "that they lie in:\n";
    std::cout << "\n| Rows | 1.2 MB, by inputs | by outputs | 134 MB, by inputs | as bfloat16 | by "
                 "outputs | "
                 "as int8 |\n|---|---|---|---|---|---|---|\n";
    for (const index_t rows : {1, 2, 4, 8, 16, 32, 48, 64, 256})
        std::cout << "| " << rows << " | " << rate(rows, small) << " | "
                  << rate(rows, transpose(small_turned)) << " | " << rate(rows, large) << " | "
                  << rate(rows, rounded) << " | " << rate(rows, transpose(large_turned)) << " | "
                  << rate(rows, transpose(bytes)) << " |\n";
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        print_rates();
        return 0;
    }
    folder = argv[1];
    wanted = argv[2];
    race_patterns();
}
