"""Times the programs of examples/models beside PyTorch's eager models, on one core."""

import argparse
import copy
import sys
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoModelForCausalLM

sys.path.insert(0, str(Path(__file__).parents[1] / "examples/models"))
import run  # noqa: E402


def embed(model: Any, tokens: Any) -> Any:
    mask = torch.from_numpy(tokens != 0)
    states = model(input_ids=torch.from_numpy(tokens), attention_mask=mask).last_hidden_state
    return torch.nn.functional.normalize((states * mask[..., None]).sum(1)).numpy()


def generate(model: Any, prompt: Any) -> Any:
    """A plain loop, which is quicker than `model.generate`."""
    tokens, fresh, cache = list(prompt), torch.from_numpy(prompt)[None], None
    for _ in range(32):
        step = model(input_ids=fresh, past_key_values=cache, use_cache=True, logits_to_keep=1)
        fresh, cache = step.logits.argmax(-1), step.past_key_values
        tokens.append(fresh.item())
    return np.array(tokens)


def with_rounded_matrices(model: Any) -> Any:
    """A copy that still computes in float32, with the weights of `generator --bfloat16`."""
    model = copy.deepcopy(model)
    for name, weight in model.named_parameters():
        if weight.ndim == 2 and "wpe" not in name:
            weight.copy_(weight.bfloat16())
    return model


def race(
    name: str, command: list[Path | str], model: str, tokens: Any, theirs: Callable[[Any], Any]
) -> None:
    """Takes turns, and keeps the least time of each."""
    weights = run.find(model, "model.safetensors", None)
    runs = max(2, int(0.5 / timeit.timeit(partial(theirs, tokens), number=1)))
    ours, others = [], []
    for _ in range(3):
        result, seconds = run.apply(command, weights, tokens, runs)
        ours.append(seconds)
        others += timeit.repeat(partial(theirs, tokens), number=1, repeat=runs)
    np.testing.assert_allclose(result, theirs(tokens), rtol=0, atol=1e-5)
    print(f"| {name} | {min(ours) * 1e3:.1f} ms | {min(others) / min(ours):.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of encoder and generator")
    parser.add_argument("--save", action="store_true", help="renew the answers that run.py checks")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    encoder = partial(embed, AutoModel.from_pretrained(run.ENCODER))
    language_model = AutoModelForCausalLM.from_pretrained(run.GENERATOR)
    generator = partial(generate, language_model)
    rounded = partial(generate, with_rounded_matrices(language_model))
    words, pieces = (
        Tokenizer.from_file(run.find(model, "tokenizer.json", None))
        for model in (run.ENCODER, run.GENERATOR)
    )
    prompt = np.array(pieces.encode(run.PROMPT).ids)
    if args.save:
        np.savez(
            run.ANSWERS,
            embeddings=encoder(run.sentence_tokens(words)),
            tokens=generator(prompt),
            bfloat16_tokens=rounded(prompt),
        )

    print("| Model | Time | Speed over PyTorch's |\n|---|---|---|")
    for shape in (1, 15), (8, 37), (16, 128):
        tokens = np.random.default_rng(1).integers(1000, 30000, shape)
        name = f"MiniLM, {shape[0]} x {shape[1]} tokens"
        race(name, [args.programs / "encoder"], run.ENCODER, tokens, encoder)
    program = args.programs / "generator"
    race("distilgpt2, 32 tokens", [program], run.GENERATOR, prompt, generator)
    race("the same, bfloat16 weights", [program, "--bfloat16"], run.GENERATOR, prompt, rounded)


if __name__ == "__main__":
    main()
