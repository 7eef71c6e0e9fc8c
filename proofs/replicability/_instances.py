"""The finite instances on which statements are tested."""

from exactstab import all_classes


def _format_rows(H):
    return "{" + ", ".join("".join("+" if x in h else "-" for x in H.points) for h in H) + "}"


SMALL = {_format_rows(H): H for points in (1, 2, 3, 4) for H in all_classes(points)}
SMALL_IN_WORDS = "every class on up to 4 points, up to renaming points and flipping labels"
