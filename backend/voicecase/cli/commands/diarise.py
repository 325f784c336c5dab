"""`voicecase diarise`"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from voicecase.cli.output import warn
from voicecase.engine.errors import Refusal


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Conversations.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where each NAME.rttm is written.")],
    model: Annotated[Path, typer.Option(metavar="ONNX", help="A speaker embedding network.")],
    segmentation: Annotated[
        Path, typer.Option(metavar="ONNX", help="pyannote's segmentation-3.0.")
    ],
    speakers: Annotated[
        int | None, typer.Option(metavar="N", help="Their number, if you know it.")
    ] = None,
    channel: Annotated[int | None, typer.Option(min=1, help="Counted from 1.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace other RTTM files of those names.")
    ] = False,
) -> None:
    """Propose who speaks when. Overlapped and doubtful speech is left out."""
    from voicecase.engine.audio.segments import total_s
    from voicecase.scripting.diarisation import diarise

    name, count = Counter(each.stem.casefold() for each in files).most_common(1)[0]
    if count > 1:
        raise Refusal(f"Two files would both be written as {name}.rttm. Diarise them apart.")
    faults = []
    for file in files:
        target = out / f"{file.stem}.rttm"
        try:
            found = diarise(
                file, model=model, segmentation=segmentation, speakers=speakers, channel=channel
            )
            if target.exists() and not overwrite and target.read_bytes() != found.rttm().encode():
                raise Refusal(f"{target} holds another marking. Add --overwrite to replace it.")
        except Refusal as refusal:
            faults.append(str(refusal))
            continue
        found.save(target)
        warn(found.warnings)
        seconds = ", ".join(f"{label} {own_s:.1f} s" for label, own_s in found.speakers.items())
        typer.echo(
            f"{target}: {seconds or 'no speech'}. Left out: {total_s(found.overlaps):.1f} s "
            f"overlapped and {total_s(found.doubtful):.1f} s doubtful."
        )
    if faults:
        raise Refusal("\n".join(dict.fromkeys(faults)))
