// generator [--bfloat16] model.safetensors prompt.npy tokens.npy [RUNS]
//
// The language model distilgpt2, which continues a prompt with the likeliest token at each step.
// The flag rounds its matrices to 16 bits, which halves what each step reads from memory.
#include "harness.hpp"

constexpr index_t layers = 6, heads = 12, new_tokens = 32;

template <class Weight> struct linear {
    ten::dynamic_tensor<Weight, 2> weight;
    vector bias;

    linear(const ten::safetensors& file, const std::string& name)
        : weight(file.load<Weight, 2>(name + ".weight")),
          bias(file.load<float, 1>(name + ".bias")) {}

    auto operator()(const matrix& x) const { return ten::einsum<"ti,io->to">(x, weight) + bias; }
};

template <class Weight> struct decoder_layer {
    linear<Weight> attend, merge, up, down;
    scaling first_norm, second_norm;

    decoder_layer(const ten::safetensors& file, const std::string& name)
        : attend(file, name + "attn.c_attn"), merge(file, name + "attn.c_proj"),
          up(file, name + "mlp.c_fc"), down(file, name + "mlp.c_proj"),
          first_norm(file, name + "ln_1"), second_norm(file, name + "ln_2") {}

    /// `x` has the tokens from `past` on. `cache` keeps each token's query, key and value.
    void apply(matrix& x, matrix& cache, index_t past) const {
        const index_t count = x.extent(0), seen = past + count;
        cache(slice(past, seen)) = attend(first_norm(layer_norm(x, 1e-5f)));
        const auto all = reshape(cache, cache.extent(0), 3, heads, -1);
        const auto q = all(slice(past, seen), 0), k = all(slice(seen), 1), v = all(slice(seen), 2);
        const batch scores =
            where(ten::arange(seen) <= ten::arange(past, seen)(ellipsis, newaxis),
                  ten::einsum<"qhd,khd->hqk">(q, k) / std::sqrt(static_cast<float>(q.extent(2))),
                  -INFINITY);
        matrix attended = empty_like(x);
        reshape(attended, count, heads, -1) = ten::einsum<"hqk,khd->qhd">(softmax(scores, -1), v);
        x += merge(attended);
        x += down(gelu_tanh(up(second_norm(layer_norm(x, 1e-5f)))));
    }
};

template <class Weight> struct generator {
    using token_list = ten::dynamic_tensor<index_t, 1>;

    ten::dynamic_tensor<Weight, 2> words;
    matrix positions;
    scaling norm;
    std::vector<decoder_layer<Weight>> stack;

    explicit generator(const ten::safetensors& file)
        : words(file.load<Weight, 2>("transformer.wte.weight")),
          positions(file.load<float, 2>("transformer.wpe.weight")), norm(file, "transformer.ln_f") {
        for (index_t k = 0; k < layers; ++k)
            stack.emplace_back(file, "transformer.h." + std::to_string(k) + ".");
    }

    token_list operator()(const token_list& prompt) const {
        token_list tokens = pad(prompt, {{0, new_tokens}});
        std::vector<matrix> caches(layers, ten::zeros<float>(tokens.size(), 3 * words.extent(1)));
        for (index_t past = 0, seen = prompt.size(); seen < tokens.size(); past = seen++) {
            matrix x = words(tokens(slice(past, seen))) + positions(slice(past, seen));
            for (std::size_t k = 0; k < stack.size(); ++k) stack[k].apply(x, caches[k], past);
            const matrix last = norm(layer_norm(x(slice(-1, _)), 1e-5f));
            tokens(seen) = argmax(ten::einsum<"ti,wi->tw">(last, words)).item();
        }
        return tokens;
    }
};

int main(int argc, char** argv) {
    if (argc < 2 || argv[1] != std::string_view("--bfloat16"))
        return run_model<generator<float>, 1>(argc, argv);
    argv[1] = argv[0];
    return run_model<generator<ten::bfloat16>, 1>(argc - 1, argv + 1);
}
