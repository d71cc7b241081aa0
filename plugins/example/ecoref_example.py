"""An ecoref plugin."""

import ecoref

DAYS = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}


def days_of(mention):
    document = mention.document
    begin, end = document.sentences[mention.sentence]
    return {document.tokens[place].text for place in document.positions(begin, end)} & DAYS


def weekday(event, mention):
    """Whether the sentences of the event and of the mention name the same weekday."""
    earlier, own = set().union(*map(days_of, event.mentions)), days_of(mention)
    return {"same_day": bool(earlier & own) if earlier and own else None}


@ecoref.hookimpl
def ecoref_feature_sets():
    return {"weekday": weekday}


def facts(row):
    for name, value in row.items():
        for each in value if isinstance(value, list | tuple) else [value]:
            yield f"{name}={each if isinstance(each, str) else round(float(each), 1)}"


class NaiveBayes:
    """Naive Bayes, with every value as a category."""

    def __init__(self, smoothing: float = 1.0):
        self.smoothing = smoothing

    def fit(self, rows, labels):
        counts = {}
        for row, label in zip(rows, labels, strict=True):
            for fact in facts(row):
                counts.setdefault(fact, [self.smoothing, self.smoothing])[label] += 1
        self.prior = sum(labels) / (len(labels) - sum(labels))
        self.ratios = {fact: true / false / self.prior for fact, (false, true) in counts.items()}

    def score(self, rows):
        probabilities = []
        for row in rows:
            odds = self.prior
            for fact in facts(row):
                odds *= self.ratios.get(fact, 1)
            probabilities.append(1 - 1 / (1 + odds))
        return probabilities

    def get_state(self):
        return {"prior": self.prior, "ratios": self.ratios}

    def set_state(self, state):
        self.prior, self.ratios = state["prior"], state["ratios"]


@ecoref.hookimpl
def ecoref_scorers():
    return {"naive-bayes": NaiveBayes}


def pairwise(key, response):
    """The pairs of mentions that corefer."""

    def pairs(events):
        return sum(len(event) * (len(event) - 1) // 2 for event in events)

    right = pairs(one & other for one in key for other in response)
    return ecoref.Counts(ecoref.Tally(right, pairs(key), right, pairs(response)))


@ecoref.hookimpl
def ecoref_metrics():
    return {"pairwise": pairwise}
