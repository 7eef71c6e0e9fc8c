"""numpy's `.npy`: a bare matrix with a row for each concept."""

from io import BytesIO

import numpy as np

from exactstab.classes import arrays
from exactstab.classes.formats.base import FileFormat, ParsedFile, ReadOptions, convert_errors
from exactstab.classes.incidence import build_default_points
from exactstab.errors import InputError
from exactstab.kernel.classes.table import ClassTable
from exactstab.runtime.files import MAX_FILE_BYTES


def read_npy(data: bytes, options: ReadOptions) -> ParsedFile:
    with convert_errors("a .npy array of labels", "Write it with numpy.save."):
        matrix = np.lib.format.read_array(BytesIO(data), allow_pickle=False)
    return ParsedFile(arrays.build_incidence(matrix))


def write_npy(table: ClassTable) -> bytes:
    if table.points != build_default_points(len(table.points)):
        raise InputError("it has no room for names; save H.unnamed() to leave them out")
    if len(table.concepts) * len(table.points) > MAX_FILE_BYTES:
        raise InputError(f"it would take more than {MAX_FILE_BYTES >> 20} MB")
    matrix, output = np.zeros((len(table.concepts), len(table.points)), dtype=np.bool_), BytesIO()
    for row, positives in zip(matrix, table.concepts, strict=True):
        row[list(positives)] = True
    np.save(output, matrix)
    return output.getvalue()


FORMAT = FileFormat(
    name="npy",
    description="a numpy array with a concept in each row",
    suffixes=(".npy",),
    signature=rb"\x93NUMPY",
    options=("concepts",),
    is_binary=True,
    read=read_npy,
    write=write_npy,
)
