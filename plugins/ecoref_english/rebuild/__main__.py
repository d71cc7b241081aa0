"""python -m ecoref_english.rebuild CORPORA"""

import logging
from functools import cache
from pathlib import Path

import click
from threadpoolctl import threadpool_limits

import ecoref
from ecoref_english import DATA
from ecoref_english.rebuild import lexicon, model, parser, propbank, roles, tagger, treebank, wordnet

PARTS = ("wordnet", "tagger", "parser", "lexicon", "roles", "model")  # each needs those before it
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("corpora", type=_FOLDER)
@click.option(
    "--wordnet", "wordnet_folder", type=Path, default="/usr/share/wordnet", help="WordNet 3.0's files."
)
@click.option(
    "--only", type=click.Choice(PARTS), multiple=True, help="Rebuild this part, and leave the others."
)
@click.option(
    "--hold-out-dev", is_flag=True, help="Leave the dev topics out of the model, to measure on them."
)
@click.option(
    "--model-labelled",
    type=click.Path(exists=True),
    help="More triggers to learn, from ecoref-neural's rebuild.",
)
@click.option("-o", "--output", type=Path, default=DATA / "default.ecoref", help="Where the model goes.")
def main(
    corpora: Path,
    wordnet_folder: Path,
    only: tuple[str, ...],
    hold_out_dev: bool,
    model_labelled: str | None,
    output: Path,
) -> None:
    """Rebuild the package's data from the corpora in CORPORA. docs/model-card.md lists them."""
    logging.basicConfig(level=logging.INFO, format="%(message)s")

    @cache
    def ewt() -> dict[str, dict[str, list[list[treebank.Word]]]]:
        return treebank.read_treebank(corpora / "ud-ewt.tar.xz")

    def sentences(*splits: str) -> list[list[treebank.Word]]:
        return [sentence for split in splits for file in ewt()[split].values() for sentence in file]

    @cache
    def predicates() -> list[propbank.Sentence]:
        files = {name: file for split in ewt().values() for name, file in split.items()}
        return list(propbank.read_propbank(corpora / "propbank-ewt.tar.xz", files))

    def build_model() -> None:
        documents = model.permitted_documents(corpora, hold_out_dev)
        pipeline = model.trained(documents)
        if model_labelled:
            pipeline = model.with_more_triggers(pipeline, [*documents, *ecoref.read(model_labelled)])
        model.save(pipeline, output)

    builders = {
        "wordnet": lambda: wordnet.compile_wordnet(wordnet_folder),
        "tagger": lambda: tagger.train_tagger(sentences("train")),
        "parser": lambda: parser.train_parser(sentences("train", "dev")),
        "lexicon": lambda: lexicon.compile_lexicon(predicates(), corpora / "geneva.tar.xz", wordnet_folder),
        "roles": lambda: roles.train_roles(predicates()),
        "model": build_model,
    }
    with threadpool_limits(1):
        for part in (part for part in PARTS if part in (only or PARTS)):
            ecoref.log.info("rebuilding: %s", part)
            builders[part]()


if __name__ == "__main__":
    main()
