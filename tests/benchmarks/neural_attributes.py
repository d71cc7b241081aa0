"""The attribute taggers with and without the encoder, by ten-fold cross-validation on gold mentions and arguments.

    python tests/benchmarks/neural_attributes.py CORPUS [ENCODER]

Each half of the corpus is read by an encoder that was fine-tuned on the other half. It needs the extra `train`.
"""

import sys

import ecoref
from ecoref import ATTRIBUTE_LAYERS, Example, Pipeline
from ecoref_boost.attributes import ScopeTagger
from ecoref_neural.attributes import AttributeTagger
from ecoref_neural.encoder import Encoder

FOLDS = 10


def encoded(examples, model):
    for half in (0, 1):
        encoder = Encoder(0, model)
        encoder.fit(examples[1 - half :: 2])
        yield from (Example(encoder.process(each.document), each.gold) for each in examples[half::2])


def errors(tagger, examples):
    wrong = 0
    for fold in range(FOLDS):
        tagger.fit([example for place, example in enumerate(examples) if place % FOLDS != fold])
        for example in examples[fold::FOLDS]:
            for found, gold in zip(
                tagger.process(example.document).mentions, example.gold.mentions, strict=True
            ):
                wrong += getattr(gold, tagger.attribute) not in (None, getattr(found, tagger.attribute))
    return wrong


def main(corpus, model="sentence-transformers/all-MiniLM-L6-v2"):
    prepare = Pipeline.of("segmenter", "tagger", "lemmatizer", "ace-types", "entities", "times")
    golds = [document.annotated_part() for document in ecoref.read(corpus)]
    examples = [Example(prepare(gold.without(ATTRIBUTE_LAYERS.values())), gold) for gold in golds]
    examples = list(encoded(examples, model))
    for step in ecoref.Recipe.load("neural", ecoref.Registry()).steps:
        if step.pop("name") == "neural-attribute":
            base, neural = (errors(kind(**step), examples) for kind in (ScopeTagger, AttributeTagger))
            print(f"{step['attribute']:12}{base:5} errors without the encoder,{neural:5} with it")


if __name__ == "__main__":
    main(*sys.argv[1:])
