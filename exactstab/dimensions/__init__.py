"""VC, Littlestone and hollow star numbers, and their relatives. Each search is loaded on first use."""

lazy from exactstab.dimensions.anchored import find_largest_anchored_set
lazy from exactstab.dimensions.numbers import (
    dual_vc_dimension,
    hollow_star_number,
    littlestone_dimension,
    star_number,
    teaching_dimension,
    vc_dimension,
)
lazy from exactstab.dimensions.stars import find_largest_hollow_star
lazy from exactstab.dimensions.vc import find_largest_shattered_set

__all__ = [
    "dual_vc_dimension",
    "find_largest_anchored_set",
    "find_largest_hollow_star",
    "find_largest_shattered_set",
    "hollow_star_number",
    "littlestone_dimension",
    "star_number",
    "teaching_dimension",
    "vc_dimension",
]
