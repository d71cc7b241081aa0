"""Bringing a CAS's mentions, arguments and links in line with a view, in whichever layers hold them."""

from collections import Counter
from typing import Any

from ecoref.cas import structures as fs
from ecoref.cas.arguments import Tie
from ecoref.cas.binding import Binding
from ecoref.cas.layer_map import is_among
from ecoref.cas.links import Member
from ecoref.cas.read import read_arguments
from ecoref.messages import listing, log
from ecoref.view.document import Document
from ecoref.view.mention import Argument, Mention, Span


def write_events(binding: Binding, document: Document) -> None:
    mentions = _Mentions(binding)
    annotations = mentions.write(document)
    kept = {annotation.xmiID for annotation in annotations.values()}
    gone = [annotation for annotation in binding.mentions if annotation.xmiID not in kept]
    arguments = _Arguments(binding, mentions.unfit)
    released = arguments.write(annotations)
    members = [Member(annotation, mention.event, mention.link) for mention, annotation in annotations.items()]
    binding.coreference.write(members, gone)
    # On a layer that has both, what is no longer a mention may now be a filler.
    cut = fs.remove(
        binding.cas, [annotation for annotation in gone if annotation.xmiID not in arguments.claims]
    )
    _remove_spent(binding, [filler for filler in released if filler.xmiID not in kept])
    if cut:
        log.warning("%s: removed with the mentions that they led to: %s", document.label, _counted(cut))
    if mentions.unfit:
        log.info(
            "%s: not written, as the layers have no place for them: %s",
            document.label,
            _counted(mentions.unfit),
        )


def _counted(counts: Counter[str]) -> str:
    return listing([f"{name} ({count})" for name, count in counts.most_common()], 4)


class _Mentions:
    def __init__(self, binding: Binding) -> None:
        self._binding, self._layers = binding, binding.layers
        self.unfit = Counter[str]()
        self._spellings: dict[tuple[object, ...], dict[str, str]] = {}

    def write(self, document: Document) -> dict[Mention, Any]:
        """A new mention takes over a spare annotation at its offsets, and so keeps that one's other features."""
        by_id = {(each.xmiID, fs.span_of(each)): each for each in self._binding.mentions}
        known = {mention: by_id.pop((mention.xmi_id, mention.span), None) for mention in document.mentions}
        spare: dict[Span, list[Any]] = {}
        for (_, span), annotation in by_id.items():
            spare.setdefault(span, []).append(annotation)
        annotations = {}
        for mention, annotation in known.items():
            if annotation is None and not self._would_pass(mention):
                self.unfit[f"mention of type {mention.type or mention.subtype}"] += 1
                continue
            if annotation is None:
                stack = spare.get(mention.span)
                layer = self._layers.mentions.layer
                annotation = (
                    stack.pop(0) if stack else fs.add(self._binding.cas, layer, **mention.span._asdict())
                )
            self._write_types(annotation, mention)
            self._write_attributes(annotation, mention)
            annotations[mention] = annotation
        return annotations

    def _types(self, mention: Mention) -> dict[str, str]:
        table = self._layers.mentions
        return {
            f: value or "" for f, value in ((table.subtype, mention.subtype), (table.type, mention.type)) if f
        }

    def _would_pass(self, mention: Mention) -> bool:
        """Where the type says which spans are mentions, a mention of another type cannot be written."""
        only = self._layers.mentions.only
        return all(
            len(only.get(f, ())) < 2 or is_among(value, only[f]) for f, value in self._types(mention).items()
        )

    def _write_types(self, annotation: Any, mention: Mention) -> None:
        table = self._layers.mentions
        for feature, value in self._types(mention).items():
            if value != fs.text_of(annotation, feature):
                if value and not self._layers.allows(feature, value):
                    self.unfit[f"{feature} {value}"] += 1
                    value = ""
                fs.put(annotation, feature, value)
        if not fs.passes(annotation, table.only):
            fs.label(annotation, table.only)
        _put_confidence(annotation, table.confidence, mention.confidence.get("type"))

    def _write_attributes(self, annotation: Any, mention: Mention) -> None:
        attributes = self._layers.attributes
        present = {each.feature: fs.text_of(annotation, each.feature) for each in attributes.values()}
        case = *present.values(), *mention.attributes.items()  # there are few different ones
        if case not in self._spellings:
            self._spellings[case] = {
                feature: self._layers.value_for(feature, mention)
                for feature, theirs in present.items()
                if not self._agrees(feature, theirs, mention)
            }
        for feature, value in self._spellings[case].items():
            fs.put(annotation, feature, value)
        for name, attribute in attributes.items():
            _put_confidence(annotation, attribute.confidence, mention.confidence.get(name))

    def _agrees(self, feature: str, theirs: str, mention: Mention) -> bool:
        """A person's value stays as it is spelt, unless the view says otherwise."""
        sharing = self._layers.attributes_in(feature)
        says = {name: ours for name, each in sharing.items() if (ours := each.ours(theirs))}
        return bool(theirs) and says.items() <= mention.attributes.items()


def _put_confidence(annotation: Any, feature: str, probability: float | None) -> None:
    if probability or fs.get(annotation, feature):
        fs.put(annotation, feature, probability)


class _Arguments:
    def __init__(self, binding: Binding, unfit: Counter[str]) -> None:
        self._binding, self._unfit = binding, unfit
        self._features = binding.layers.entities.feature, binding.layers.entities.value
        self._before = read_arguments(binding)
        self._were_tied = {tie.filler.xmiID: tie.filler for tie in binding.ties}
        self._fillers: dict[str, dict[Span, list[Any]]] = {}
        self.claims: dict[int, tuple[Any, Argument]] = {}  # the fillers in use, each with an argument

    def write(self, annotations: dict[Mention, Any]) -> list[Any]:
        """Returns the fillers that no argument has any more."""
        unmatched: dict[tuple[int, str, Span], list[Tie]] = {}
        for tie in self._binding.ties:
            unmatched.setdefault((tie.mention.xmiID, tie.role, fs.span_of(tie.filler)), []).append(tie)
        missing = []
        for mention, annotation in annotations.items():
            for argument in mention.arguments:
                ties = unmatched.get((annotation.xmiID, argument.role, Span(argument.begin, argument.end)))
                if ties and self._claim(ties[0].filler, argument):
                    ties.pop(0)
                else:
                    missing.append((annotation, argument))
        for ties in unmatched.values():
            for tie in ties:
                tie.source.cut(tie)
        for annotation, argument in missing:
            self._add(annotation, argument)
        released = [filler for key, filler in self._were_tied.items() if key not in self.claims]
        self._link_entities(released)
        return released

    def _add(self, annotation: Any, argument: Argument) -> None:
        binding = self._binding
        role = binding.layers.role_for(argument)
        source = binding.source_for(role)
        if source and (layer := binding.filler_type(source)):
            source.add(annotation, role, self._filler_for(layer, argument))
        elif binding.sources:
            self._unfit[f"role {role}"] += 1

    def _filler_for(self, layer: str, argument: Argument) -> Any:
        if layer not in self._fillers:
            self._fillers[layer] = {}
            for filler in fs.select(self._binding.cas, layer):
                self._fillers[layer].setdefault(fs.span_of(filler), []).append(filler)
        stack = self._fillers[layer].setdefault(Span(argument.begin, argument.end), [])
        for filler in stack:
            if self._claim(filler, argument):
                return filler
        stack.append(fs.add(self._binding.cas, layer, begin=argument.begin, end=argument.end))
        self._claim(stack[-1], argument)
        return stack[-1]

    def _claim(self, filler: Any, argument: Argument) -> bool:
        """Give a filler the argument's entity and value, unless another argument needs it to keep its own."""
        wanted = {
            f: value or ""
            for f, value in zip(self._features, (argument.entity, argument.value), strict=True)
            if f
        }
        if filler.xmiID in self.claims:
            held = {f: value for f, value in wanted.items() if fs.feature_of(filler.type, f)}
            return all(fs.text_of(filler, f) == fs.xml_safe(value) for f, value in held.items())
        for feature, value in wanted.items():
            present = fs.text_of(filler, feature)
            if value != present and (filler.xmiID in self._were_tied or not present):
                fs.put(filler, feature, value)
        self.claims[filler.xmiID] = filler, argument
        return True

    def _link_entities(self, released: list[Any]) -> None:
        before = {Span(argument.begin, argument.end): argument.entity for argument in self._before}
        members: dict[Span, Member] = {}
        for filler, argument in sorted(self.claims.values(), key=lambda claim: fs.position(claim[0])):
            # Links on a span that was no argument were never in the view, so it cannot speak against them.
            if argument.entity or before.get(fs.span_of(filler)):
                members.setdefault(fs.span_of(filler), Member(filler, argument.entity))
        if released or any(before.get(span) != member.group for span, member in members.items()):
            self._binding.entities.write(list(members.values()), released)


def _remove_spent(binding: Binding, released: list[Any]) -> None:
    """A filler goes with its last argument, unless it has a life of its own: a label, or a reference to it."""
    if not released:
        return
    mapped = binding.layers.entities.feature, binding.layers.entities.value
    needed = {id(target) for *_, target in fs.references(binding.cas)}
    for filler in released:
        is_labelled = any(
            fs.get(filler, f.name)
            for f in fs.own_features(filler.type)
            if f.name not in mapped and binding.cas.typesystem.is_primitive(f.rangeType)
        )
        is_basic = ".segmentation." in filler.type.name
        if not (is_labelled or is_basic or id(filler) in needed):
            fs.discard(binding.cas, filler)
