"""Samples of a condition, to hear beside the exhibits."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.channels.rendering import rendered
from voicecase.engine.channels.summary import Summary
from voicecase.engine.conditions.chain import Condition
from voicecase.pipeline.design import Design
from voicecase.pipeline.inferring import infer_condition, infer_conditions
from voicecase.pipeline.passages import design_takes
from voicecase.pipeline.recording import Recording, Side
from voicecase.pipeline.simulate import simulate
from voicecase.pipeline.workspace import Workspace

SAMPLE_S = 30


def sample_of(
    clean: Waveform,
    condition: Condition,
    exhibits: Sequence[Recording],
    population: Sequence[Recording],
    assets: Mapping[str, Path],
    workspace: Workspace,
    number: int,
) -> tuple[Waveform, Summary | None]:
    """Each number gives another of the channels, whose range comes too if it is inferred."""
    if stated := condition.stated:
        clean = simulate(clean, stated, assets, number)
    if not condition.inferred:
        return clean, None
    with workspace.running() as run:
        found = infer_condition(condition, exhibits, population, assets, workspace.cache, run)
    drawn = found.range.likely[number % len(found.range.likely)]
    own = found.noises[drawn.exhibit], found.seats[drawn.exhibit]
    return rendered(clean, drawn.channel, number, number, *own), found.summary


def tested_sample(design: Design, side: Side, number: int, workspace: Workspace) -> Waveform:
    """The start of a test recording as the validation heard it, in each of its channels in turn."""
    takes = design_takes(design, infer_conditions(design, workspace)).test
    own = [take for take in takes if take.side == side]
    channels = {take.passage.equipment if take.passage else take.source: take for take in own}
    take = list(channels.values())[number % len(channels)]
    return take.speech(design.assets).waveform.between(0, SAMPLE_S)
