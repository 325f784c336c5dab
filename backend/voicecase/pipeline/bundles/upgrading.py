"""From the `case.json` of bundle versions 1 and 2: two speakers, and a validation an analysis."""

from typing import Any

from pydantic_core import from_json, to_json

from voicecase.pipeline.recording import SIDES


def with_speakers(content: bytes) -> bytes:
    """As version 3 has it."""
    case = from_json(content)
    case["speakers"] = [{"name": case.pop(f"{side}_speaker"), "side": side} for side in SIDES]
    known = [each for each in case["exhibits"] if each["side"] == "known"]
    for exhibit in case["exhibits"]:
        place = SIDES.index(exhibit.pop("side"))
        if any(exhibit is each for each in known[1:]):  # nothing says that it is the same person
            name = f"the speaker in {exhibit['name'][-170:]} ({len(case['speakers'])})"
            place = len(case["speakers"])
            case["speakers"].append({"name": name, "side": "known"})
        speaker = {"speaker": place, "markings": exhibit.pop("markings")}
        exhibit |= {"session": "", "speakers": [speaker]}
    for analysis in case["analyses"]:
        _upgrade(analysis)
    return to_json(case)


def _upgrade(analysis: dict[str, Any]) -> None:
    validation = analysis.pop("validation")
    acceptance = {name: analysis.pop(name) for name in ("accepted", "acceptance_reason")}
    analysis["validations"] = [validation | acceptance | {"number": 1}] if validation else []
    analysis["propositions"] = [analysis["propositions"]]
    for comparison in analysis["comparisons"]:
        own = comparison.pop("exhibits")
        comparison |= {"validation": 1, "part_of": None}
        for side in SIDES:
            comparison[side] = [[analysis["exhibits"].index(e)] for e in own if e["side"] == side]
