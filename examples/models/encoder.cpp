// encoder model.safetensors tokens.npy embeddings.npy [RUNS]
//
// The sentence encoder all-MiniLM-L6-v2. A sentence is a row of token numbers, padded with 0.
#include "harness.hpp"

constexpr index_t layers = 6, heads = 12;

struct linear {
    matrix weight;
    vector bias;

    linear(const ten::safetensors& file, const std::string& name)
        : weight(file.load<float, 2>(name + ".weight")), bias(file.load<float, 1>(name + ".bias")) {
    }

    template <ten::expression X> auto operator()(const X& x) const {
        return ten::einsum<"bti,oi->bto">(x, weight) + bias;
    }
};

/// The layers take turns with these, so that their memory is not mapped anew for each.
struct attention_buffers {
    batch q, k, v, attended;
};

struct encoder_layer {
    linear query, key, value, merge, up, down;
    scaling first_norm, second_norm;

    encoder_layer(const ten::safetensors& file, const std::string& name)
        : query(file, name + "attention.self.query"), key(file, name + "attention.self.key"),
          value(file, name + "attention.self.value"), merge(file, name + "attention.output.dense"),
          up(file, name + "intermediate.dense"), down(file, name + "output.dense"),
          first_norm(file, name + "attention.output.LayerNorm"),
          second_norm(file, name + "output.LayerNorm") {}

    /// `hidden` is minus infinity at the padding, and 0 elsewhere.
    void apply(batch& x, const matrix& hidden, attention_buffers& buffers) const {
        const auto by_head = [](auto& all) {
            return reshape(all, all.extent(0), all.extent(1), heads, -1);
        };
        auto& [q, k, v, attended] = buffers;
        q = query(x);
        k = key(x);
        v = value(x);
        const float scale = 1 / std::sqrt(static_cast<float>(by_head(q).extent(3)));
        const auto scores = ten::einsum<"bqhd,bkhd->bhqk">(by_head(q), by_head(k)) * scale +
                            hidden(slice(_, _), newaxis, newaxis);
        by_head(attended) = ten::einsum<"bhqk,bkhd->bqhd">(softmax(scores, -1), by_head(v));
        x = first_norm(layer_norm(x + merge(attended), 1e-12f));
        x = second_norm(layer_norm(x + down(gelu(up(x))), 1e-12f));
    }
};

struct encoder {
    matrix words, positions, kinds;
    scaling norm;
    std::vector<encoder_layer> stack;

    explicit encoder(const ten::safetensors& file)
        : words(file.load<float, 2>("embeddings.word_embeddings.weight")),
          positions(file.load<float, 2>("embeddings.position_embeddings.weight")),
          kinds(file.load<float, 2>("embeddings.token_type_embeddings.weight")),
          norm(file, "embeddings.LayerNorm") {
        for (index_t k = 0; k < layers; ++k)
            stack.emplace_back(file, "encoder.layer." + std::to_string(k) + ".");
    }

    /// A unit vector for each sentence, along the mean of its tokens' states.
    matrix operator()(const ten::dynamic_tensor<index_t, 2>& tokens) const {
        const matrix hidden = where(tokens == 0, -INFINITY, 0.f);
        batch x = words(tokens) + kinds(0) + positions(slice(tokens.extent(1)));
        x = norm(layer_norm(x, 1e-12f));
        attention_buffers buffers{empty_like(x), empty_like(x), empty_like(x), empty_like(x)};
        for (const encoder_layer& layer : stack) layer.apply(x, hidden, buffers);
        const matrix total = sum(where(hidden(ellipsis, newaxis) == 0, x, 0), 1);
        return total / sqrt(sum(total * total, 1, ten::keepdims));
    }
};

int main(int argc, char** argv) { return run_model<encoder, 2>(argc, argv); }
