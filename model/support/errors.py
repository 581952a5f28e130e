class AttnscopeError(Exception):
    """Something that the user can put right. The message is written for them, and shown as it is."""


class NeedsAdapterError(AttnscopeError):
    """Bare weights, which only an adapter can open."""

    def __init__(self, message: str, *, weights: str) -> None:
        super().__init__(message)
        self.weights = weights


class NeedsTokenizerError(AttnscopeError):
    """A Hugging Face model was saved without its tokenizer, and none was found for it or given."""


class AdapterError(AttnscopeError):
    """The user's own code raised an exception. `details` is their traceback."""

    def __init__(self, message: str, details: str) -> None:
        super().__init__(message)
        self.details = details


def is_gpu_failure(error: BaseException) -> bool:
    """Whether the CPU might succeed where this came from. By name, so that asking needs no torch."""
    signs = ("CUDA error", "CUDA out of memory", "CUBLAS_STATUS", "cuDNN", "MPS backend", "MPS device")
    from_torch = type(error).__name__ in ("OutOfMemoryError", "AcceleratorError")
    return from_torch or (isinstance(error, RuntimeError) and any(sign in str(error) for sign in signs))
