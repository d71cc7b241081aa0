"""The model `neural` from raw text, beside a bare DistilRoBERTa forward pass in PyTorch, on one core.

    python tests/benchmarks/neural.py CORPUS...

Our time is the whole process. The peer's is its forward passes alone, over the same sentences, sorted by length into
batches: loading and tokenising are not counted. It needs the extra `train`.
"""

import os
import tempfile
import time
from pathlib import Path

import click
import torch
import transformers
from processes import measure
from speed import first_words, saved

import ecoref

PEER = "distilbert/distilroberta-base"
BATCH = 16


def peer_seconds(texts):
    torch.set_num_threads(1)
    tokenizer, model = (
        transformers.AutoTokenizer.from_pretrained(PEER),
        transformers.AutoModel.from_pretrained(PEER),
    )
    split = ecoref.Pipeline.of("segmenter")
    sentences = [text[begin:end] for text in texts for begin, end in split(text).sentences]
    sentences.sort(key=lambda sentence: len(tokenizer(sentence).input_ids))
    batches = [
        tokenizer(sentences[start : start + BATCH], padding=True, truncation=True, return_tensors="pt")
        for start in range(0, len(sentences), BATCH)
    ]
    start = time.perf_counter()
    with torch.inference_mode():
        for batch in batches:
            model(**batch)
    return time.perf_counter() - start


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, required=True)
@click.option("--words", default=30_000, show_default=True)
def main(corpora, words):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    texts = first_words([document.text for document in ecoref.read(corpora)], words)
    words = sum(len(text.split()) for text in texts)
    with tempfile.TemporaryDirectory() as folder:
        source = saved(texts, Path(folder) / "texts.jsonl")
        ours = measure(
            ("ecoref", "annotate", source, "--model", "neural", "-o", source.with_name("out.jsonl"))
        )
    peer = peer_seconds(texts)
    print(f"{words:,} words\nDistilRoBERTa {words / peer:6.0f} words a second")
    print(
        f"neural        {words / ours.seconds:6.0f} words a second, {peer / ours.seconds:.2f} times as many; {ours}"
    )


if __name__ == "__main__":
    main()
