"""Keras, on whichever framework can drive this machine's GPU. Import `keras` from here."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

__all__ = ["device_name", "full_precision", "keras", "on_gpu"]

_FRAMEWORKS = ("tensorflow", "jax", "torch")


def _gpu(framework: str) -> str | None:
    module = import_module(framework)
    if framework == "tensorflow":
        details = map(module.config.experimental.get_device_details, module.config.list_physical_devices("GPU"))
        return next((str(each.get("device_name", "GPU")) for each in details), None)
    if framework == "jax":
        return next((str(each.device_kind) for each in module.devices() if each.platform != "cpu"), None)
    return str(module.cuda.get_device_name()) if module.cuda.is_available() else None


def _load() -> Any:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # Several jobs may share one GPU.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    if "KERAS_BACKEND" not in os.environ:
        installed = list(filter(find_spec, _FRAMEWORKS)) or ["tensorflow"]
        with_gpu = filter(_gpu, installed if shutil.which("nvidia-smi") else ())
        os.environ["KERAS_BACKEND"] = next(with_gpu, installed[0])
    return import_module("keras")


@contextmanager
def _hushed() -> Iterator[None]:
    """TensorFlow's native code writes notices as it loads, whatever its log level."""
    saved = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


with _hushed():
    keras: Any = _load()
logging.getLogger("tensorflow").setLevel(logging.ERROR)  # it takes each new model for a needless retracing


def on_gpu() -> bool:
    return bool(_gpu(keras.backend.backend()))


def device_name() -> str:
    framework = keras.backend.backend()
    return f"{_gpu(framework) or 'CPU'} ({framework})"


@contextmanager
def full_precision() -> Iterator[None]:
    """A GPU multiplies with 10 bits unless told not to. That will do for training, but not for checking an export."""
    framework = keras.backend.backend()
    module = import_module(framework)
    if framework == "jax":
        with module.default_matmul_precision("highest"):
            yield
    elif framework == "torch":
        with module.backends.cudnn.flags(enabled=True, allow_tf32=False):
            yield
    else:
        module.config.experimental.enable_tensor_float_32_execution(False)
        try:
            yield
        finally:
            module.config.experimental.enable_tensor_float_32_execution(True)
