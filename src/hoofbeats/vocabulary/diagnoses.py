"""Reads a free-text diagnosis into the disease that it asserts and the things said about it."""

from collections.abc import Sequence

import msgspec

from hoofbeats.vocabulary.lexicon import GENERIC, VAGUE, is_adjective, is_noun, terms
from hoofbeats.vocabulary.mentions import Linker, Mention
from hoofbeats.vocabulary.phrases import Clause, Joint, clauses, read_phrase
from hoofbeats.vocabulary.records import Concept

_MOST_CLAUSES = 12
_MOST_ASIDES = 3
_WORDS_ROUND_A_CONNECTOR = 4


class Diagnosis(msgspec.Struct, frozen=True, gc=False):
    """The examples are for "Meningitis due to Listeria with hydrocephalus (listeriosis), or sarcoidosis"."""

    whole: Mention
    """All but the asides and the alternatives: meningitis due to Listeria with hydrocephalus."""
    main: Mention
    """Meningitis due to Listeria."""
    head: Mention
    """Meningitis."""
    cause: Mention | None
    """Listeria."""
    others: tuple[tuple[Joint, Mention], ...]
    """Hydrocephalus, and sarcoidosis."""
    asides: tuple[Mention, ...]
    """Listeriosis."""
    negated: bool


class DiagnosisReader:
    def __init__(self, linker: Linker, concepts: dict[str, Concept]) -> None:
        self._linker = linker
        self._concepts = concepts

    def read(self, name: str) -> Diagnosis:
        phrase = read_phrase(name)
        mention = self._linker.mention
        text, aside_texts = phrase.text, phrase.asides[:_MOST_ASIDES]
        for aside in [aside for aside in aside_texts if self._completes(text, aside)]:
            text = f"{text}, {aside}" if text else aside
            aside_texts.remove(aside)
        asides = tuple(mention(aside) for aside in aside_texts)
        first, *rest = self._clauses(text)
        head = mention(first.text)
        # "Gout, infection excluded" still asserts gout; "gout and pseudogout excluded" does not.
        is_one_claim = bool(rest) and all(clause.joint in (Joint.AND, Joint.CAUSE) for clause in rest)
        negated = phrase.denied or (phrase.negated and (is_one_claim or not head.concepts))
        if not rest:
            return Diagnosis(head, head, head, None, (), asides, negated)
        main, cause = head, None
        if rest[0].joint is Joint.CAUSE:
            main, cause = mention(_join([first, rest[0]]), head), mention(rest[0].text)
        listed_from = next((n for n, c in enumerate(rest) if c.joint in (Joint.OR, Joint.COMMA)), len(rest))
        asserted = _join([first, *rest[:listed_from]])
        whole = main if asserted == main.text else mention(asserted, main)
        others = tuple((clause.joint, mention(clause.text)) for clause in rest[cause is not None :])
        return Diagnosis(whole, main, head, cause, others, asides, negated)

    def _completes(self, text: str, aside: str) -> bool:
        """Whether brackets hold part of the name, as in "Diabetes (type 2)", and not another name for it."""
        if not text:
            return True
        found = terms(aside)
        if self._names_disease(aside) or len(clauses(aside)) > 1:
            return False
        return aside.startswith("type ") or VAGUE.issuperset(found) or bool(self._linker.listed(terms(text) + found))

    def _clauses(self, text: str) -> list[Clause]:
        """Cut only at the connectors that lie between diagnoses, not inside one."""
        first, *rest = clauses(text)[:_MOST_CLAUSES]
        listed = self._linker.listed(terms(text)) if rest else ()
        # Word order is ignored, so "X or Y" may have the terms of a listed "X-Y syndrome" by chance.
        if not all(self._is_written_with(listed, c.connector) for c in rest if c.joint is Joint.OR):
            listed = ()
        kept = [first]
        for clause in rest:
            previous = kept[-1]
            if (listed and clause.joint is not Joint.CAUSE) or self._continues(previous, clause):
                kept[-1] = previous._replace(text=previous.text + clause.connector + clause.text)
            elif clause.joint is Joint.OR and " " in clause.text and not self._names_disease(previous.text):
                # "Acute or chronic pancreatitis" begins with acute pancreatitis.
                shared = clause.text.partition(" ")[2]
                kept[-1] = previous._replace(text=f"{previous.text} {shared}")
            else:
                kept.append(clause)
        return kept

    def _continues(self, previous: Clause, clause: Clause) -> bool:
        if clause.joint in (Joint.AND, Joint.COMMA):
            if not (self._names_disease(previous.text) and self._names_disease(clause.text)):
                return True
            if clause.joint is Joint.COMMA:
                return False
        elif clause.joint is Joint.CAUSE:
            return False
        before, after = previous.text.split(), clause.text.split()
        return any(
            self._is_written_with(self._linker.listed(terms(spanning)), clause.connector)
            for left in range(1, min(len(before), _WORDS_ROUND_A_CONNECTOR) + 1)
            if (spanning := " ".join(before[-left:]) + clause.connector + " ".join(after))
        )

    def _is_written_with(self, ids: Sequence[str], connector: str) -> bool:
        concepts = [self._concepts[curie] for curie in ids]
        return any(connector in name for concept in concepts for name in (concept.name, *concept.synonyms))

    def _names_disease(self, text: str) -> bool:
        found = terms(text)
        if any(is_noun(term) or term in GENERIC for term in found):
            return not (is_adjective(last := text.rpartition(" ")[2]) or last in ("type", "form", "variant"))
        return not VAGUE.issuperset(found) and bool(self._linker.mention(text).concepts)


def _join(parts: Sequence[Clause]) -> str:
    return "".join(clause.connector + clause.text for clause in parts)
