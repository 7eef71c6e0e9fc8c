"""Compilation by numba, and the machine instructions that numba does not expose.

A word is a signed 64-bit integer used as 64 bits.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import event
from numba.extending import intrinsic
from numpy.typing import NDArray

Words = NDArray[np.int64]
Indices = NDArray[np.uint32]
"""Unsigned, so that indexing with them needs no test for a negative index."""

to_int64 = cast(Callable[[Any], int], np.int64)
"""A plain 64-bit integer, from a constant or a narrower type."""

INTEGER, BOOLEAN = types.int64, types.boolean
WORDS, INDICES = types.int64[::1], types.uint32[::1]
WORD_ROWS, INDEX_ROWS = types.int64[:, ::1], types.uint32[:, ::1]

# Compiled code allocates nothing: Python passes it all arrays. That bounds memory and saves time.
_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SHARED_MODULES = ("numba_support.py", "parallel_search.py", "splits.py", "symmetry.py")


def _create_dispatcher(function: Callable[..., Any], **options: Any) -> Any:
    return numba.njit(**_OPTIONS | options)(function)


def compile_routine[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    """Compile a function that only compiled code calls.

    By default, numba would recompile it for each constant and each integer type that it is called with.
    A call to itself is left as it is, so that must wrap a constant in `to_int64`.
    """
    dispatcher = _create_dispatcher(function, no_cpython_wrapper=True, **options)
    resolve = dispatcher.get_call_template

    def resolve_widened(argument_types: Any, keyword_types: Any) -> Any:
        return resolve(
            argument_types if dispatcher.is_compiling else tuple(map(_widen_type, argument_types)), keyword_types
        )

    dispatcher.get_call_template = resolve_widened
    return cast(Function, dispatcher)


def _widen_type(numba_type: Any) -> Any:
    return INTEGER if isinstance(numba_type, types.Integer) else types.unliteral(numba_type)


def compile_inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a routine that is inlined into a hot loop."""
    return compile_routine(function, forceinline=True)


def compile_view[Function: Callable[..., Any]](function: Function) -> Function:
    """A routine that returns part of an array. That works only if numba inlines it before type inference."""
    return cast(Function, _create_dispatcher(function, inline="always"))


def get_python_function[Function: Callable[..., Any]](function: Function) -> Function:
    """A routine as plain Python, for Python to call."""
    return cast(Function, cast(Any, function).py_func)


def get_thread_count() -> int:
    """Return NUMBA_NUM_THREADS, which defaults to the number of cores."""
    return int(cast(Any, numba.config).NUMBA_NUM_THREADS)


@cache
def _hash_shared_routines() -> str:
    """A digest of the modules whose routines and types other modules compile into their own code."""
    directory = Path(__file__).parent
    return sha256(b"".join((directory / name).read_bytes() for name in _SHARED_MODULES)).hexdigest()[:12]


def compile_entry_point[Function: Callable[..., Any]](*arguments: Any) -> Callable[[Function], Function]:
    """Compile a function that Python calls. It is compiled or loaded on import, so never within a time limit."""

    def compile_eagerly(function: Function) -> Function:
        # numba names a cache file after the function, and notices edits to that function's file only.
        function.__qualname__ += f"_{_hash_shared_routines()}"
        dispatcher, note = _create_dispatcher(function), "Each is compiled only once."
        try:
            dispatcher.enable_caching()
        except RuntimeError:
            note = "To keep them, set NUMBA_CACHE_DIR to a writable directory."
        with event.install_listener("numba:compile", _CompilationListener(note)):
            dispatcher.compile(arguments)
        dispatcher.disable_compile()
        return cast(Function, dispatcher)

    return compile_eagerly


def build_tuple_type(tuple_class: type, *fields: Any) -> Any:
    """The numba type of a NamedTuple with fields of these types."""
    return types.BaseTuple.from_types(fields, tuple_class)


@dataclass
class _CompilationListener(event.Listener):
    note: str

    def on_start(self, _: object) -> None:
        _print_compilation_notice(self.note)

    def on_end(self, _: object) -> None:
        pass


@cache
def _print_compilation_notice(note: str) -> None:
    print(f"Compiling the searches for this machine. {note}", file=sys.stderr, flush=True)


_define_intrinsic: Callable[[Callable[..., Any]], Any] = intrinsic


@_define_intrinsic
def popcount(_: Any, word: Any) -> Any:
    return INTEGER(INTEGER), lambda context, builder, signature, values: builder.ctpop(values[0])


@_define_intrinsic
def count_trailing_zeros(_: Any, word: Any) -> Any:
    """The position of the lowest set bit of a word that is not 0."""

    def emit_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], context.get_constant(BOOLEAN, True))

    return INTEGER(INTEGER), emit_code


@_define_intrinsic
def shift_right_logical(_: Any, word: Any, bit_count: Any) -> Any:
    """`>>` that shifts in zeros, by 0 to 63 bits."""
    return INTEGER(INTEGER, INTEGER), lambda context, builder, signature, values: builder.lshr(*values)


@_define_intrinsic
def extract_bits(_: Any, word: Any, mask: Any) -> Any:
    """The bits of `word` under `mask`, packed at the low end (PEXT)."""

    def emit_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if "+bmi2" in context.codegen().magic_tuple()[2]:
            kind = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * 2)
            return builder.call(builder.module.declare_intrinsic("llvm.x86.bmi.pext.64", fnty=kind), values)
        return context.compile_internal(builder, extract_bits_portable, signature, values)

    return INTEGER(INTEGER, INTEGER), emit_code


def extract_bits_portable(word: int, mask: int) -> int:
    """`extract_bits` for a processor without the instruction."""
    packed, remaining = 0, word & mask
    while remaining:
        packed |= 1 << popcount(mask & (remaining - 1) & ~remaining)
        remaining &= remaining - 1
    return packed


@_define_intrinsic
def increment_atomic(_: Any, counter: Any) -> Any:
    """Return `counter[0]` and increment it: an atomic fetch-and-add."""

    def emit_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = context.make_array(WORDS)(context, builder, values[0]).data
        return builder.atomic_rmw("add", address, context.get_constant(INTEGER, 1), "monotonic")

    return INTEGER(WORDS), emit_code


@_define_intrinsic
def load_atomic(_: Any, shared: Any) -> Any:
    """`shared[0]`, which another thread may have written."""

    def emit_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = context.make_array(WORDS)(context, builder, values[0]).data
        return builder.load_atomic(address, "monotonic", 8)

    return INTEGER(WORDS), emit_code


@compile_inline
def count_words(bits: int) -> int:
    return (bits + 63) >> 6


@compile_inline
def build_low_mask(count: int) -> int:
    """The word with its lowest `count` bits set, or all if that is 64 or more."""
    return -1 if count >= 64 else ~(-1 << count)


@compile_inline
def clear_words(words: Words, start: int, stop: int) -> None:
    for index in range(start, stop):
        words[index] = 0


@compile_inline
def set_bit(words: Words, start: int, bit: int) -> None:
    """Set `bit` in the bit set that begins at `words[start]`."""
    words[start + (bit >> 6)] |= 1 << (bit & 63)


@compile_inline
def append_bits(words: Words, position: int, bits: int) -> None:
    """Write up to 64 bits from a position on, into words that are clear from there on."""
    index, bit_offset = position >> 6, position & 63
    words[index] |= bits << bit_offset
    carried = shift_right_logical(shift_right_logical(bits, 1), 63 - bit_offset)
    if carried:
        words[index + 1] = carried
