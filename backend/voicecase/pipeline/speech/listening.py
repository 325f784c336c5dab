"""Samples of a condition, to hear beside the exhibits."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.channels.rendering import rendered
from voicecase.engine.channels.summary import Summary
from voicecase.engine.conditions.chain import Condition
from voicecase.pipeline.design import Design
from voicecase.pipeline.recording import Recording, Side
from voicecase.pipeline.speech.channels import design_utterances
from voicecase.pipeline.speech.inferring import infer_condition, infer_conditions
from voicecase.pipeline.speech.simulate import simulate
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
    utterances = design_utterances(design, infer_conditions(design, workspace)).test
    own = [utterance for utterance in utterances if utterance.side == side]
    channels = {
        utterance.simulated.equipment if utterance.simulated else utterance.source: utterance
        for utterance in own
    }
    utterance = list(channels.values())[number % len(channels)]
    return utterance.speech(design.assets).waveform.between(0, SAMPLE_S)
