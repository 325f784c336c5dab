"""People's own sections of a report: a practitioner's, and a laboratory's standing text."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from voicecase.engine.settings import Frozen
from voicecase.reports.document import Block, Bullets, Paragraph, Picture, Section

FIELD = re.compile(r"\{([^{}]*)\}")
_BULLET, _NUMBER = re.compile(r"\s*[-*•]\s+(?=\S)"), re.compile(r"\s*(\d{1,3})[.)]\s+(?=\S)")


class OwnSection(Frozen):
    title: str
    parts: tuple[str | Picture, ...]
    appendix: bool = False

    def section(self, fields: Mapping[str, str] | None = None) -> Section:
        blocks = (
            block
            for part in self.parts
            for block in (blocks_of(part, fields) if isinstance(part, str) else [part])
        )
        return Section(
            title=_filled(self.title, fields), blocks=tuple(blocks), appendix=self.appendix
        )


def blocks_of(text: str, fields: Mapping[str, str] | None = None) -> Iterator[Block]:
    """A blank line ends a paragraph. Lines that start with a dash, or with 1., 2., make a list.

    Fields are filled afterwards, so that what they hold stays text.
    """
    for paragraph in re.split(r"\n\s*\n", text.replace("\r\n", "\n")):
        for marker, run in groupby(paragraph.strip().splitlines(), _marker):
            lines = list(run)
            numbers = [int(found[1]) for line in lines if (found := _NUMBER.match(line))]
            # Other numbers are the writer's own, and are never changed.
            if marker and numbers == list(range(1, len(numbers) + 1)):
                items = (_filled(marker.sub("", line, 1), fields) for line in lines)
                yield Bullets(items=tuple(items), numbered=marker is _NUMBER)
            else:
                yield Paragraph(text=_filled("\n".join(lines), fields))


def _marker(line: str) -> re.Pattern[str] | None:
    return next((each for each in (_BULLET, _NUMBER) if each.match(line)), None)


def _filled(text: str, fields: Mapping[str, str] | None) -> str:
    return FIELD.sub(lambda found: fields[found[1].strip().lower()], text) if fields else text
