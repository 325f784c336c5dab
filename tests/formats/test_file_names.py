import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.errors import Refusal
from voicecase.formats.file_names import ListedFiles

PATHS = ["corpus/audio/a.wav", "corpus/1/x.wav", "corpus/2/x.wav", "other/b.wav"]


@pytest.mark.parametrize(
    ("folder", "typed", "found"),
    [
        ("corpus", "audio/a.wav", 0),
        ("corpus", r"AUDIO\A.wav", 0),
        ("corpus", "../other/b.wav", 3),
        ("corpus", r"C:\Users\lab\corpus\2\x.wav", 2),
        ("corpus", "a.wav", 0),
        (None, "a.wav", 0),
        (None, "1/x.wav", 1),
        (None, "data/corpus/audio/a.wav", 0),
    ],
)
def test_a_name_finds_its_file(folder, typed, found):
    assert ListedFiles(PATHS, folder).find(typed) == PATHS[found]


def test_a_name_that_fits_two_files_or_none_is_refused():
    with pytest.raises(Refusal, match=r"could mean corpus/1/x\.wav or corpus/2/x\.wav"):
        ListedFiles(PATHS, None).find("x.wav")
    with pytest.raises(Refusal, match="not among the files"):
        ListedFiles(PATHS, "corpus").find("b.wav")


@given(
    st.lists(st.sampled_from(["..", ".", "", "C:", "corpus", "other", "b.wav", "\0"])),
    st.sampled_from("/\\"),
)
def test_no_name_leads_outside_the_list(parts, separator):
    try:
        found = ListedFiles(PATHS, "corpus").find(separator.join(parts))
    except Refusal as refusal:
        assert "not among the files" in str(refusal)
    else:
        assert found in PATHS
