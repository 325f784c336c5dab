import contextlib
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from voicecase.engine.errors import Refusal
from voicecase.formats.archives import system_archive
from voicecase.formats.archives.arrays import array_chunks, parse_arrays
from voicecase.formats.archives.system_archive import SystemArchive, parse_archive, write_archive

ARCHIVE = SystemArchive({"cllr": 0.3}, {"model": {"means": np.arange(6.0).reshape(2, 3)}}, {})


@given(
    st.dictionaries(
        st.text(max_size=5),
        arrays.arrays(
            st.sampled_from(["f4", "f8", "i2", "?", "U3", "S2"]),
            arrays.array_shapes(min_dims=0, min_side=0),
        ),
        max_size=3,
    )
)
def test_arrays_come_back(original):
    parsed = parse_arrays(b"".join(array_chunks({name: a.T for name, a in original.items()})))
    assert parsed.keys() == original.keys()
    for name, array in original.items():
        np.testing.assert_array_equal(parsed[name], array.T, strict=True)


def test_any_changed_byte_is_refused_or_harmless():
    data = write_archive(ARCHIVE)
    for place in range(len(data)):
        changed = data[:place] + bytes([data[place] ^ 0x41]) + data[place + 1 :]
        with contextlib.suppress(Refusal):
            parsed = parse_archive(changed, "system.zip")
            assert parsed.description == ARCHIVE.description
            for model in parsed.arrays.values():
                assert model["means"].tolist() == [[0, 1, 2], [3, 4, 5]]


def test_a_later_version_says_to_upgrade(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(system_archive, "VERSION", 3)
        data = write_archive(ARCHIVE)
    with pytest.raises(Refusal, match=r"version 3.*Upgrade"):
        parse_archive(data, "system.zip")


def test_numpy_alone_opens_the_arrays():
    with np.load(io.BytesIO(write_archive(ARCHIVE))) as arrays:
        assert arrays["arrays/model/means"].tolist() == [[0, 1, 2], [3, 4, 5]]
