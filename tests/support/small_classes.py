"""Every class on a few points, up to renaming points and flipping labels."""

from exactstab.classes.enumeration import list_orbit_rows


def small_classes(points):
    """Return one class from each orbit, as a tuple of 0/1 rows: 2, 5, 21 and 401 of them on 1 to 4 points."""
    return list(list_orbit_rows(points))
