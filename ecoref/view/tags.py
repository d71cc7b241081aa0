"""The part-of-speech tags that steps may expect: the Penn Treebank's, with the later treebanks' additions."""

PENN = frozenset(
    """
    CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH
    VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB $ # `` '' , . : -LRB- -RRB- ADD AFX GW HYPH NFP XX
    """.split()  # noqa: SIM905 - a list would take a line for each
)
