"""Selections for those who may not open populations: with no speaker's or session's name."""

from collections.abc import Iterable, Mapping, Sequence

from voicecase.app.accounts.tables import User
from voicecase.app.populations.filters import Filter, Rule, describe_filter

NAMING_ATTRIBUTES = ("speaker", "session")
WITHHELD = "name withheld"
FAILURE_WITHHELD = "It failed. The cause may name the population's speakers, so it is not shown."
UNDER_PSEUDONYMS = "Speakers and their recordings appear here under pseudonyms."


def may_see_names(user: User) -> bool:
    return user.has("admin") or user.has("practitioner")


def unnamed_filter(selected: Filter, speakers: Mapping[object, str]) -> Filter:
    """`speakers` has the pseudonyms that there are."""

    def unnamed(rule: Rule) -> Rule:
        if rule.attribute not in NAMING_ATTRIBUTES:
            return rule
        known = speakers if rule.attribute == "speaker" else {}
        names = sorted(known.get(value, WITHHELD) for value in rule.values)
        return rule.model_copy(update={"values": names})

    return selected.model_copy(update={"rules": list(map(unnamed, selected.rules))})


def unnamed_selection(
    sentences: Sequence[str], filters: Iterable[Filter | None], speakers: Mapping[object, str]
) -> tuple[str, ...]:
    for selected in filter(None, filters):
        both = map(describe_filter, (selected, unnamed_filter(selected, speakers)))
        for before, after in zip(*both, strict=True):
            sentences = [sentence.replace(before, after) for sentence in sentences]
    return (*sentences, UNDER_PSEUDONYMS)
