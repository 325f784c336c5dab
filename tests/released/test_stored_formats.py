"""A stored value must open in every later release, so its fields may only be added to.

`stored_fields.txt` lists each field of each typed column, under the column's format number. Run
this file to write it again, after adding a field with a default or an upgrade to `Stored`.
"""

from pathlib import Path

import pytest

from voicecase.app.core import features
from voicecase.app.core.stored import Stored
from voicecase.app.core.tables import Base
from voicecase.engine.errors import Refusal

PINNED = Path(__file__).with_name("stored_fields.txt")


def present():
    """By column and format, each field of each of its types, with a ! where it is required."""
    features.load("tables")
    columns = [
        c for t in Base.metadata.sorted_tables for c in t.columns if isinstance(c.type, Stored)
    ]
    return {f"{c}@{c.type.format}": set(fields_of(c.type.adapter.json_schema())) for c in columns}


def fields_of(schema):
    for model in (schema, *schema.get("$defs", {}).values()):
        for name in model.get("properties", ()):
            yield f"{model['title']}.{name}" + "!" * (name in model.get("required", ()))


def test_no_stored_field_is_renamed_removed_or_newly_required_without_an_upgrade():
    lines = map(str.split, PINNED.read_text().splitlines())
    pinned = {column: set(fields) for column, *fields in lines}
    assert pinned.keys() == present().keys()
    for column, fields in present().items():
        assert {f.rstrip("!") for f in pinned[column]} <= {f.rstrip("!") for f in fields}, column
        known = {field.partition(".")[0] for field in pinned[column]}
        required = {f for f in fields if f.endswith("!") and f.partition(".")[0] in known}
        assert required <= pinned[column], column


def test_a_value_of_an_earlier_format_is_upgraded_and_a_later_one_refused():
    column = Stored(dict[str, int], (lambda old: {"b": old["a"]}, lambda old: old | {"c": 0}))
    for stored in ({"format": 1, "value": {"a": 7}}, {"format": 2, "value": {"b": 7}}):
        value = column.process_result_value(stored, None)
        assert column.process_bind_param(value, None) == {"format": 3, "value": {"b": 7, "c": 0}}
    with pytest.raises(Refusal, match="newer voicecase"):
        column.process_result_value({"format": 4, "value": {}}, None)


if __name__ == "__main__":
    PINNED.write_text(
        "".join(f"{c} {' '.join(sorted(f))}".strip() + "\n" for c, f in sorted(present().items()))
    )
