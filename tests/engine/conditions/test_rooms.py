import numpy as np
import pyroomacoustics as pra
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from scipy import signal

from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.chain import RoomStep
from voicecase.engine.conditions.filters import reverberated
from voicecase.engine.conditions.materials import ABSORPTION_ENTRIES
from voicecase.engine.conditions.rooms import room_response

MATERIALS = st.sampled_from(list(ABSORPTION_ENTRIES))


def decay_db(taps):
    """The energy still to come in the 1 kHz octave."""
    octave = signal.sosfilt(signal.butter(4, [710, 1410], "bandpass", fs=8000, output="sos"), taps)
    return 10 * np.log10(np.cumsum(octave[::-1] ** 2)[::-1] + 1e-30)


def test_the_diffuse_tail_carries_on_where_many_more_image_sources_would():
    wood = "wood_panels"
    step = RoomStep(walls=wood, floor=wood, ceiling=wood)
    ours = decay_db(room_response(step, 8000, np.random.default_rng(0)).samples)
    room = pra.ShoeBox(
        step.size_m,
        fs=8000,
        materials=pra.Material(ABSORPTION_ENTRIES[wood]),
        max_order=50,
        air_absorption=True,
    )
    room.add_source(step.speaker_m)
    room.add_microphone(step.microphone_m)
    room.compute_rir()
    exact = decay_db(room.rir[0][0])
    at = [0, 400, 800, 1200]
    assert ours[at] == pytest.approx(exact[at], abs=3)


@given(
    st.tuples(*[st.floats(1, 100)] * 3), MATERIALS, MATERIALS, st.floats(0, 0.5), st.floats(0, 5)
)
def test_any_room_leaves_a_click_in_its_place(size_m, walls, floor, size_spread, moved_m):
    step = RoomStep(
        size_m=size_m,
        speaker_m=(0.3, 0.4, 0.5),
        microphone_m=(0.7, 0.6, 0.5),
        walls=walls,
        floor=floor,
        size_spread=size_spread,
        position_spread_m=moved_m,
    )
    click = np.zeros(4000, np.float32)
    click[1000] = 1
    heard = reverberated(Waveform(click, 8000), room_response(step, 8000, np.random.default_rng(1)))
    onset = np.argmax(np.abs(heard.samples) > 0.25 * np.abs(heard.samples).max())
    assert abs(onset - 1000) <= 40
    assert np.square(heard.samples).sum() == pytest.approx(1, rel=1e-3)


def test_only_a_spread_changes_the_early_reflections():
    def early(step, seed):
        return room_response(step, 8000, np.random.default_rng(seed)).samples[:300]

    assert np.array_equal(early(RoomStep(), 1), early(RoomStep(), 2))
    for varied in (RoomStep(size_spread=0.1), RoomStep(position_spread_m=0.3)):
        assert not np.allclose(early(varied, 1), early(varied, 2), atol=0.05)


def test_a_microphone_outside_the_room_is_refused():
    with pytest.raises(ValidationError, match="microphone must be inside"):
        RoomStep(microphone_m=(1, 1, 3))
