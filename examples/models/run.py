"""Runs the two models on some text, and checks that they give what PyTorch does."""

import argparse
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

ENCODER, GENERATOR = "sentence-transformers/all-MiniLM-L6-v2", "distilbert/distilgpt2"
SENTENCES = [
    "A tensor library turns formulas into loops.",
    "The compiler fuses the array expression into a single pass over memory.",
    "It rained all weekend.",
]
PROMPT = "The fastest way to add up a million numbers is"
ANSWERS = Path(__file__).with_name("pytorch.npz")  # benchmarks/models.py writes it


def find(model: str, name: str, folder: Path | None) -> str:
    return str(folder / model / name) if folder else str(hf_hub_download(model, name))


def apply(
    command: Sequence[Path | str], weights: str, tokens: NDArray[np.int64], runs: int = 1
) -> tuple[NDArray[Any], float]:
    """What a program makes of some tokens, and the least seconds that it took."""
    with tempfile.TemporaryDirectory() as folder:
        given, result = Path(folder, "tokens.npy"), Path(folder, "result.npy")
        np.save(given, tokens)
        seconds = subprocess.check_output([*command, weights, given, result, str(runs)])
        return np.load(result), float(seconds)


def sentence_tokens(tokenizer: Tokenizer) -> NDArray[np.int64]:
    rows = [np.trim_zeros(np.array(tokenizer.encode(text).ids)) for text in SENTENCES]
    longest = max(map(len, rows))
    return np.array([np.pad(row, (0, longest - len(row))) for row in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of encoder and generator")
    parser.add_argument(
        "weights",
        type=Path,
        nargs="?",
        help="has PUBLISHER/MODEL/model.safetensors and tokenizer.json; else they are downloaded",
    )
    args = parser.parse_args()
    answers = np.load(ANSWERS)

    tokens = sentence_tokens(Tokenizer.from_file(find(ENCODER, "tokenizer.json", args.weights)))
    weights = find(ENCODER, "model.safetensors", args.weights)
    embeddings = apply([args.programs / "encoder"], weights, tokens)[0].astype(float)
    for sentence, likeness in zip(SENTENCES, embeddings @ embeddings[0], strict=True):
        print(f"{likeness:5.2f}  {sentence}")
    print(f"PyTorch's differ by at most {np.abs(embeddings - answers['embeddings']).max():.1e}\n")
    np.testing.assert_allclose(embeddings, answers["embeddings"], rtol=0, atol=1e-5)

    tokenizer = Tokenizer.from_file(find(GENERATOR, "tokenizer.json", args.weights))
    weights = find(GENERATOR, "model.safetensors", args.weights)
    prompt = np.array(tokenizer.encode(PROMPT).ids)
    text = apply([args.programs / "generator"], weights, prompt)[0]
    print(tokenizer.decode(text.tolist()).strip())
    np.testing.assert_array_equal(text, answers["tokens"])
    text = apply([args.programs / "generator", "--bfloat16"], weights, prompt)[0]
    np.testing.assert_array_equal(text, answers["bfloat16_tokens"])


if __name__ == "__main__":
    main()
