import io

import pytest
from PIL import Image

from tests.reports.samples import CHINESE
from tests.support.lab import ok

URL = "/api/laboratory"


def picture(kind="JPEG", size=(3000, 600), mode="RGB"):
    file = io.BytesIO()
    Image.new(mode, size).save(file, kind)
    return {"file": ("logo", file.getvalue())}


def test_the_admin_sets_the_name_and_scale_for_everyone(admin, practitioner):
    before = ok(practitioner.get(URL))
    assert (before["name"], before["scale"]) == ("", before["default_scale"])
    details = {"name": CHINESE, "scale": {"bands": [{"from_lr": 3, "words": "limited"}]}}
    ok(admin.put(URL, json=details))
    assert ok(practitioner.get(URL)) == before | details


def test_a_scale_must_rise(admin):
    bands = [{"from_lr": 10, "words": "some"}, {"from_lr": 5, "words": "more"}]
    answer = admin.put(URL, json={"name": "Unit", "scale": {"bands": bands}})
    assert answer.status_code == 422
    assert "higher LR" in answer.json()["detail"]


def test_a_logo_becomes_a_small_png_and_goes_when_removed(admin, site):
    ok(admin.post(f"{URL}/logo", files=picture(mode="CMYK")))
    logo = Image.open(io.BytesIO(admin.get(f"{URL}/logo").content))
    assert (logo.format, logo.size) == ("PNG", (1200, 240))
    ok(admin.delete(f"{URL}/logo"))
    assert admin.get(f"{URL}/logo").status_code == 404
    assert not list(site.files.hashes())


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"file": ("logo.svg", b"<svg/>")}, "Save it as PNG or JPEG"),
        ({"file": ("cut.png", picture("PNG")["file"][1][:200])}, "Save it as PNG or JPEG"),
        (picture("PNG", (7000, 7000), "1"), "40 megapixels"),
    ],
)
def test_a_bad_logo_is_refused_and_the_old_one_stays(admin, files, cause):
    kept = ok(admin.post(f"{URL}/logo", files=picture()))
    assert cause in admin.post(f"{URL}/logo", files=files).json()["detail"]
    assert ok(admin.get(URL)) == kept
