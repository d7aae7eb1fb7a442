"""The functions of edit.h. ctypes lets other threads run during each call."""

import ctypes
import functools
import json
import os
import threading
import weakref
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_uint64, c_void_p, py_object
from decimal import Decimal
from typing import Any, NoReturn, TypeVar

from ._errors import CompileError, Diagnostic, Error

T = TypeVar("T")


class Source(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("text", c_char_p))


class Input(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("path", c_char_p),
        ("table", c_void_p),
        ("server_table", c_char_p),
        ("server_parquet", c_char_p),
    )


class _Failure(ctypes.Structure):
    _fields_ = (("kind", c_int), ("message", c_char_p), ("diagnostics", c_char_p))


_NEW_HANDLE, _NEW_TEXT = POINTER(c_uint64), POINTER(c_char_p)
_FALLIBLE: dict[str, list[Any]] = {
    "edit_compile": [POINTER(Source), c_size_t, c_char_p, _NEW_HANDLE],
    "edit_schema": [c_uint64, _NEW_TEXT],
    "edit_sql": [c_uint64, c_char_p, c_char_p, _NEW_TEXT],
    "edit_open": [c_char_p, c_int64, c_int, _NEW_HANDLE],
    "edit_run": [c_uint64, c_uint64, POINTER(Input), c_size_t, c_char_p, c_uint64, _NEW_HANDLE],
    "edit_summary": [c_uint64, _NEW_TEXT],
    "edit_read": [c_uint64, c_char_p, c_uint64, c_void_p],
    "edit_write": [c_uint64, c_char_p, c_char_p, c_char_p, c_uint64],
    "edit_write_tables": [c_uint64, c_char_p, c_uint64],
    "edit_new_token": [_NEW_HANDLE],
    "edit_cancel": [c_uint64],
}


@functools.cache
def _library() -> ctypes.CDLL:
    """Loads the library on first use, so that a process may import the package and then fork."""
    library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "libedit.so"))
    for name, arguments in _FALLIBLE.items():
        function = getattr(library, name)
        function.argtypes, function.restype = arguments, POINTER(_Failure)
    library.edit_free.argtypes = [c_uint64]
    return library


def call(function: str, *arguments: object) -> None:
    """Calls a function, and raises its error."""
    failure = getattr(_library(), function)(*arguments)
    if not failure:
        return
    message, diagnostics = failure.contents.message.decode(errors="replace"), failure.contents.diagnostics
    _library().edit_free_error(failure)
    if diagnostics:
        raise CompileError(message, [Diagnostic(**d) for d in json.loads(diagnostics)])
    raise Error(message)


def call_for_text(function: str, *arguments: object) -> str:
    text = c_char_p()
    call(function, *arguments, ctypes.byref(text))
    try:
        return (text.value or b"").decode()
    finally:
        _library().edit_free_text(text)


def call_for_json(function: str, *arguments: object) -> dict[str, Any]:
    answer: dict[str, Any] = json.loads(call_for_text(function, *arguments), parse_float=Decimal)
    return answer


class Handle:
    """What a function makes. It is freed by `free`, or with its last reference."""

    def __init__(self, function: str, *arguments: object) -> None:
        self._as_parameter_ = c_uint64()
        call(function, *arguments, ctypes.byref(self._as_parameter_))
        self.free = weakref.finalize(self, _library().edit_free, self._as_parameter_)

    def __reduce__(self) -> NoReturn:
        # In another process the same number would stand for something else.
        raise TypeError("a program, engine or result cannot be pickled: compile in each process, and send back frames")


def c_text(text: str | None) -> bytes | None:
    return None if text is None else _whole(text.encode())


def c_path(path: str | os.PathLike[str]) -> bytes:
    return _whole(os.fsencode(path))


def _whole(text: bytes) -> bytes:
    if b"\0" in text:
        raise ValueError("embedded null byte")
    return text


def interruptible(work: Callable[[Handle], T]) -> T:
    """Gives work a token that Ctrl-C cancels.

    Python sees a signal only on its main thread, and not during a C call. So that thread only waits.
    """
    token = Handle("edit_new_token")
    if threading.current_thread() is not threading.main_thread():
        return work(token)
    answers: list[T] = []
    errors: list[BaseException] = []
    done = threading.Event()

    def attempt() -> None:
        try:
            answers.append(work(token))
        except BaseException as error:
            errors.append(error)
        finally:
            done.set()

    try:
        threading.Thread(target=attempt, name="edit").start()
        while not done.wait(0.05):  # a signal that lands on another thread does not end the wait
            pass
    except BaseException:
        call("edit_cancel", token)
        raise
    if errors:
        raise errors.pop()
    return answers.pop()


_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


def stream_in(capsule: object) -> c_void_p:
    """Returns the address of a capsule's ArrowArrayStream, which lasts as long as the capsule."""
    return c_void_p(_capsule_pointer(capsule, b"arrow_array_stream"))


def new_capsule() -> object:
    return ctypes.PYFUNCTYPE(py_object)(("edit_python_capsule", _library()))()
