"""What a room's surfaces can be made of."""

from typing import Literal, TypeAlias

Material: TypeAlias = Literal[
    "concrete",
    "brick",
    "ceramic_tiles",
    "plasterboard",
    "wood_panels",
    "glass",
    "curtains",
    "acoustic_panels",
    "linoleum",
    "wooden_floor",
    "thin_carpet",
    "thick_carpet",
    "acoustic_tiles",
]

ABSORPTION_ENTRIES: dict[Material, str] = {
    "concrete": "unpainted_concrete",
    "brick": "brickwork",
    "ceramic_tiles": "ceramic_tiles",
    "plasterboard": "plasterboard",
    "wood_panels": "wooden_lining",
    "glass": "glass_window",
    "curtains": "curtains_cotton_0.5",
    "acoustic_panels": "panel_fabric_covered_6pcf",
    "linoleum": "linoleum_on_concrete",
    "wooden_floor": "stage_floor",
    "thin_carpet": "carpet_thin",
    "thick_carpet": "carpet_tufted_9.5mm",
    "acoustic_tiles": "ceiling_fissured_tile",
}
"""Each one's entry in pyroomacoustics's table of absorption by octave band."""
