"""ELAN annotation files (EAF 2.7 to 3.0): XML whose annotations point to slots in milliseconds."""

from xml.etree import ElementTree

from voicecase.formats.annotations.times import Malformed, Tiers, seconds, segment


def parse_eaf(text: str) -> Tiers:
    """The tiers with times of their own. An annotation counts even if it has no text."""
    if "<!DOCTYPE" in text:
        raise Malformed("it declares a document type, which ELAN never writes.")
    try:
        document = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise Malformed(f"its XML is damaged ({error}). Save it again in ELAN.") from None
    origin_s = _origin_s(document)
    slots = {
        slot.get("TIME_SLOT_ID"): round(_seconds(slot.attrib["TIME_VALUE"]) + origin_s, 3)
        for slot in document.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]")
    }
    tiers = Tiers()
    for number, tier in enumerate(document.iterfind("TIER"), 1):
        name, segments = tier.get("TIER_ID", "").strip() or f"tier {number}", []
        for each in tier.iterfind("ANNOTATION/ALIGNABLE_ANNOTATION"):
            place = f"tier “{name[:50]}”, annotation {each.get('ANNOTATION_ID', '')[:20]}"
            start_s, end_s = (slots.get(each.get(f"TIME_SLOT_REF{n}")) for n in (1, 2))
            if start_s is not None and end_s is not None:
                segments.append(
                    segment(start_s, end_s, each.findtext("ANNOTATION_VALUE", ""), place)
                )
            elif "PARENT_REF" not in tier.attrib:  # a parent's parts may lack times
                raise Malformed(f"{place}: it has no times. Align it in ELAN.")
        if segments or not ("PARENT_REF" in tier.attrib or name == "default"):
            tiers[name] = tuple(sorted(each for each in segments if each.duration_s > 0))
    return tiers


def _origin_s(document: ElementTree.Element) -> float:
    """Where in the recording ELAN's clock starts."""
    media = document.findall("HEADER/MEDIA_DESCRIPTOR")
    origins = {_seconds(each.get("TIME_ORIGIN", "0")) for each in media}
    if len(origins) > 1:
        raise Malformed(
            "it is linked to several recordings with different offsets, so its times could be "
            "those of any. In ELAN, unlink the others and save a copy."
        )
    return max(origins, default=0)


def _seconds(milliseconds: str) -> float:
    return seconds(milliseconds, "a time slot", 1e-3)
