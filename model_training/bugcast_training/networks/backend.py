"""Load Keras on whichever framework can drive this machine's GPU. Other modules import `keras` from here."""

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
_STDERR = 2


def _gpu_name(framework: str) -> str | None:
    """Name the first GPU that a framework can use, if there is one."""
    module = import_module(framework)
    if framework == "tensorflow":
        gpus = module.config.list_physical_devices("GPU")
        if not gpus:
            return None
        return str(module.config.experimental.get_device_details(gpus[0]).get("device_name", "GPU"))
    if framework == "jax":
        gpus = [device for device in module.devices() if device.platform != "cpu"]
        return str(gpus[0].device_kind) if gpus else None
    return str(module.cuda.get_device_name()) if module.cuda.is_available() else None


def _choose_framework() -> str:
    """Prefer a framework that sees a GPU, and otherwise take the first that is installed."""
    installed = [framework for framework in _FRAMEWORKS if find_spec(framework)]
    if not installed:
        return "tensorflow"  # Importing Keras then fails with the name of what is missing.
    if shutil.which("nvidia-smi"):
        for framework in installed:
            if _gpu_name(framework):
                return framework
    return installed[0]


def _load_keras() -> Any:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # Several jobs may share one GPU, so none may claim all of its memory.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    if "KERAS_BACKEND" not in os.environ:
        os.environ["KERAS_BACKEND"] = _choose_framework()
    return import_module("keras")


@contextmanager
def _stderr_discarded() -> Iterator[None]:
    """Discard the notices that TensorFlow's native code writes as it loads, whatever its log level."""
    real_stderr = os.dup(_STDERR)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), _STDERR)
    try:
        yield
    finally:
        os.dup2(real_stderr, _STDERR)
        os.close(real_stderr)


with _stderr_discarded():
    keras: Any = _load_keras()
# TensorFlow takes each new model for a needless retracing, and would warn of it.
logging.getLogger("tensorflow").setLevel(logging.ERROR)


def on_gpu() -> bool:
    return bool(_gpu_name(keras.backend.backend()))


def device_name() -> str:
    """Name the device and the framework that train the networks, as in `CPU (tensorflow)`."""
    framework = keras.backend.backend()
    return f"{_gpu_name(framework) or 'CPU'} ({framework})"


@contextmanager
def full_precision() -> Iterator[None]:
    """Stop a GPU from multiplying with 10 bits. That will do for training, but not for checking an export."""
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
