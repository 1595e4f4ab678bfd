"""Loading onnxruntime, which runs the model, so that it stays offline and within a bound on memory."""

from functools import cache
from typing import Any

from bugcast.support.environment import with_variable
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_GRAPH_MEMORY

_ONLY_FATAL_MESSAGES = 4


@cache
def onnxruntime() -> Any:
    try:
        with with_variable("ORT_DISABLE_TELEMETRY", "1"):  # It is read once, on import.
            import onnxruntime
    except (ImportError, OSError) as error:
        raise BugcastError(
            f"onnxruntime, which runs the model, does not load ({' '.join(str(error).split())}):"
            " run `pip install --force-reinstall onnxruntime` where bugcast is installed;"
            " on Windows it also needs the Visual C++ Redistributable"
        ) from error

    onnxruntime.disable_telemetry_events()
    # A few bytes of graph can ask for any amount of memory, so every session draws on this one bounded pool.
    place = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    onnxruntime.create_and_register_allocator(place, onnxruntime.OrtArenaCfg({"max_mem": MAX_GRAPH_MEMORY}))
    return onnxruntime


def is_runtime_error(error: Exception) -> bool:
    """Tell whether onnxruntime raised this about a graph. Its errors share a module, but no base class."""
    return type(error).__module__.startswith("onnxruntime")


def new_session(graph: bytes) -> Any:
    runtime = onnxruntime()
    options = runtime.SessionOptions()
    options.log_severity_level = _ONLY_FATAL_MESSAGES
    # One thread sums in one order, so a method gets the same number alone, in a batch and on any machine.
    options.intra_op_num_threads = 1
    # The optimizer folds constants outside the bounded pool.
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.add_session_config_entry("session.load_model_format", "ONNX")
    # Without `enable_fallback=0`, a failure would be printed and tried again.
    return runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"], enable_fallback=0)
