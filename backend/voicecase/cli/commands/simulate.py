"""`voicecase simulate`: put one recording into a condition."""

from pathlib import Path
from typing import Annotated

import typer

from voicecase.cli.output import print_facts, warn
from voicecase.engine.errors import Refusal


def command(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A clean recording.")],
    target: Annotated[Path, typer.Argument(metavar="OUTPUT", help="The WAV file to write.")],
    condition: Annotated[
        str,
        typer.Option(metavar="NAME_OR_TOML", help="landline, mobile, interview, or a TOML file."),
    ],
    channel: Annotated[int | None, typer.Option(min=1, help="Counted from 1.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Decides the noise and all that varies.")] = 0,
) -> None:
    """Make a clean recording sound like a case recording."""
    import zlib

    from threadpoolctl import threadpool_limits

    from voicecase.engine.audio.quality import measure_quality
    from voicecase.engine.conditions.resemblance import shortfalls
    from voicecase.engine.conditions.wording import describe
    from voicecase.formats.audio import read_audio, write_wav
    from voicecase.formats.files import replacing
    from voicecase.pipeline.speech.simulate import load_condition, simulate

    chain, assets = load_condition(condition)
    if target.suffix.lower() != ".wav":
        raise Refusal(f"The result is a WAV file, so end its name with .wav, not {target.name}.")
    if not target.parent.is_dir():
        raise Refusal(f"There is no folder {target.parent} to write {target.name} in.")
    if target.exists() and any(map(target.samefile, (source, *assets.values()))):
        raise Refusal(f"{target.name} is one of the inputs. Give the result another name.")
    clean = read_audio(source, channel=channel)
    if not clean.samples.any():
        raise Refusal(f"{source.name} is silent, so there is nothing to simulate.")
    # Files simulated one by one with the same seed must not all get the same noise.
    own_seed = seed << 32 | zlib.crc32(clean.samples.data)
    with threadpool_limits(1):
        result = simulate(clean, chain, assets, own_seed)
    with replacing(target) as file:
        write_wav(file, result)

    for number, sentence in enumerate(describe(chain), 1):
        typer.echo(f"{number}. {sentence}")
    quality = measure_quality(result)
    print_facts(
        [
            ("Written", f"{target}: {result.duration_s:.1f} s at {result.sample_rate_hz} Hz"),
            ("Speech level", f"{quality.level_dbfs:.1f} dBFS"),
            ("SNR", "not measurable" if quality.snr_db is None else f"{quality.snr_db:.1f} dB"),
        ]
    )
    warn(shortfalls(chain, quality))
