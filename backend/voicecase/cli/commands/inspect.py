"""`voicecase inspect`: what a recording is, and how good."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from voicecase.cli.output import JsonOption, print_facts, warn

if TYPE_CHECKING:
    from voicecase.engine.audio.quality import Quality


def command(
    file: Annotated[Path, typer.Argument(help="An audio or video file.", metavar="FILE")],
    channel: Annotated[
        int | None,
        typer.Option(
            help="The channel to measure, from 1. By default, the one with most speech.", min=1
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Describe a recording: its format, net speech, noise, real bandwidth and faults."""
    from voicecase.formats.audio.reading import require_channel
    from voicecase.formats.files import file_sha256
    from voicecase.pipeline.speech.inspection import inspect_file

    found = inspect_file(file)
    warnings = list(found.warnings)
    chosen = channel or found.only_channel
    if chosen is None:
        chosen = 1 + max(range(found.channels), key=lambda n: found.quality[n].net_speech_s)
        warnings.append(
            f"The {found.channels} channels differ and are never mixed: choose one to compare. "
            f"The figures are for channel {chosen}, which holds most speech."
        )
    require_channel(file.name, found.channels, chosen)
    quality = found.quality[chosen - 1]
    if not quality.net_speech_s:
        warnings.append("No speech was found, so this recording cannot be compared.")
    sha256 = file_sha256(file)

    if as_json:
        facts = found.model_dump(mode="json", exclude={"quality", "only_channel"})
        facts |= {"channel": chosen, **quality.model_dump(), "sha256": sha256, "warnings": warnings}
        facts["by_channel"] = [each.model_dump() for each in found.quality]
        typer.echo(json.dumps(facts, indent=2))
        return
    print_facts(
        [
            ("Duration", f"{found.duration_s:.2f} s"),
            ("Codec", found.codec),
            ("Sample rate", f"{found.sample_rate_hz} Hz"),
            ("Channels", f"{found.channels}" + f" (measured: {chosen})" * (found.channels > 1)),
            *_quality_facts(quality),
            ("SHA-256", sha256),
        ]
    )
    warn(warnings)


def _quality_facts(quality: "Quality") -> list[tuple[str, str]]:
    return [
        ("Net speech", f"{quality.net_speech_s:.1f} s"),
        ("Signal to noise", "not measurable" if quality.snr_db is None else f"{quality.snr_db} dB"),
        ("Level", f"{quality.level_dbfs} dBFS"),
        ("Clipping", f"{quality.clipping:.2%} of samples"),
        ("Bandwidth", f"{quality.bandwidth_hz:.0f} Hz"),
    ]
