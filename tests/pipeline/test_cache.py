import os

import numpy as np

from voicecase.pipeline.cache import Cache

ENTRY = {"values": np.zeros(1000)}


def test_forgetting_a_recording_reaches_what_was_trained_on_it(tmp_path):
    cache = Cache(tmp_path)
    shelves = [
        cache.of_recording("aa"),
        cache.of_recordings(["aa", "bb"]),
        cache.of_recording("bb"),
        cache.of_recordings(["bb", "cc"]),
    ]
    for shelf in shelves:
        shelf.put("key", ENTRY)
    cache.forget({"aa"})
    assert [shelf.has("key") for shelf in shelves] == [False, False, True, True]


def test_trimming_keeps_what_was_used_last(tmp_path):
    cache = Cache(tmp_path)
    shelf = cache.of_recording("aa")
    for age, key in enumerate("abc"):
        shelf.put(key, ENTRY)
        os.utime(shelf.folder / key, (age, age))
    shelf.get("a")
    cache.trim(17_000)
    assert [shelf.has(key) for key in "abc"] == [True, False, True]
