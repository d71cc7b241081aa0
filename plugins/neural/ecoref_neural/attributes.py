"""Attribute taggers that weigh the network's opinion beside the trigger's syntactic scope."""

from ecoref import ATTRIBUTES, MaxEnt, Mention, Row
from ecoref_boost.attributes import ScopeTagger
from ecoref_neural.outputs import COLUMNS
from ecoref_neural.runtime import encoding_of

_TRUST = 3.0  # under an L2 prior, larger values are leant on first


class AttributeTagger(ScopeTagger):
    """`scope-attribute`, with the network's probabilities as more features. It needs the step `encoder`."""

    def features(self, mention: Mention) -> Row:
        logits = encoding_of(mention.document).of_mention(mention)[COLUMNS[self.attribute]]
        opinions = zip(ATTRIBUTES[self.attribute], MaxEnt.softmax(logits).tolist(), strict=True)
        return {**super().features(mention), **{f"encoder {value}": _TRUST * p for value, p in opinions}}
