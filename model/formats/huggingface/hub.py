"""Fetching a model from the Hugging Face Hub. Importing this needs no torch."""

import logging
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Self

from ...support.errors import AttnscopeError
from ...support.language import tr
from ..memory import check_fits
from . import layout
from .hub_errors import BUSY, explain, response_in

Progress = Callable[[int, int], None]  # bytes done, and bytes in all
TIMEOUT = 10  # seconds to wait for the Hub's first answer
LONGEST_TIMEOUT = 86_400  # HF_HUB_ETAG_TIMEOUT may be set to more than a socket can wait for
PAUSES = (1, 2, 4, 8)  # seconds between tries while the Hub is busy
LONGEST_PAUSE = 30  # if it asks for more, the user is told instead


def is_cached(model_id: str) -> bool:
    """Whether the model would open with no network. Uses none itself."""
    return cached_folder(model_id) is not None


def fetch(model_id: str, progress: Progress | None = None, weights: bool = True) -> Path:
    """The folder of a model's files. An exception that `progress` raises cancels the download, and comes out as it is.

    A model that writes no text, or that would not fit in memory, is refused before its weights are fetched.
    Without `weights`, only the tokenizer is wanted.
    """
    if folder := cached_folder(model_id, weights):
        return folder
    try:
        with _library.quiet_and_interruptible(), _bar_unless(progress, model_id) as report:
            return _download(model_id, report, weights)
    except _Cancelled as cancelled:
        error = cancelled.args[0]
    except AttnscopeError:
        raise
    except Exception as failure:  # the HTTP client's errors share no base class with the hub's
        raise AttnscopeError(explain(model_id, failure)) from failure
    raise error


class _Cancelled(BaseException):
    """Carries the caller's exception past the library, which would take some kinds for its own and retry."""


def cached_folder(model_id: str, weights: bool = True) -> Path | None:
    """Files are fetched in an order in which the last one shows that all are there."""
    from huggingface_hub import try_to_load_from_cache

    try:
        found = (try_to_load_from_cache(model_id, file) for file in _first_files(weights))
        if not (path := next((each for each in found if isinstance(each, str)), None)):
            return None
        exists = layout.exists_in(folder := Path(path).parent)
        if not weights and exists(layout.TOKENIZERS[-1]):
            return folder
        layout.weight_paths(model_id, folder)
    except AttnscopeError, ValueError:  # ValueError: not a valid id
        return None
    return folder if layout.is_lora(exists) or layout.has_tokenizer(folder) else None


def _first_files(weights: bool) -> tuple[str, ...]:
    return layout.CONFIGS if weights else (*layout.CONFIGS, layout.TOKENIZERS[0], layout.TOKENIZERS[-1])


def _download(model_id: str, progress: Progress, weights: bool) -> Path:
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url

    done = total = 0

    def report(count: int = 0) -> None:
        try:
            progress(min(done + count, total), total)
        except Exception as error:
            raise _Cancelled(error) from None

    @cache
    def size(file: str, revision: str | None) -> int | None:
        address = hf_hub_url(model_id, file, revision=revision)
        try:
            return _patiently(lambda: get_hf_file_metadata(address, timeout=TIMEOUT), report).size or 0
        except errors.HfHubHTTPError as error:
            # By the status, since a mirror may not say what it is that it didn't find.
            if error.response.status_code != 404 or isinstance(error, errors.RepositoryNotFoundError):
                raise
            return None

    def get(file: str, revision: str | None, received: Callable[[int], None] = lambda count: None) -> Path:
        counter = _counter(received)
        return Path(_patiently(lambda: hf_hub_download(model_id, file, revision=revision, tqdm_class=counter), report))

    # Asked first because it fails at once with no network, where a download would retry.
    if not (first := next((file for file in _first_files(weights) if size(file, None) is not None), None)):
        raise AttnscopeError(
            tr("There is no transformers model “{model_id}” on Hugging Face: it has no {file}.").format(
                model_id=model_id, file=layout.CONFIG
            )
        )
    folder = get(first, None).parent
    commit = folder.name  # all files come from the same one

    def exists(file: str) -> bool:
        return size(file, commit) is not None

    if weights and first == layout.CONFIG:
        from .config import describe  # these import torch and transformers
        from .size import parameters_of

        check_fits(model_id, parameters_of(describe(model_id, folder), folder))
    files = list(filter(exists, (layout.LORA_CONFIG, layout.GENERATION, *layout.TOKENIZER_EXTRAS, *layout.TOKENIZERS)))
    files += layout.weight_files(model_id, exists, lambda index: get(index, commit)) if weights else []
    sizes = {file: size(file, commit) or 0 for file in files if not (folder / file).is_file()}
    total = sum(sizes.values())
    report()
    for file, count in sizes.items():
        get(file, commit, report)
        done += count
        report()
    return folder


def _patiently[T](request: Callable[[], T], waiting: Callable[[], None]) -> T:
    """Ask again while the Hub is busy. `waiting` is called meanwhile, so that it can cancel."""
    for pause in PAUSES:
        try:
            return request()
        except Exception as error:
            response = response_in(error)
            asked = "" if response is None else response.headers.get("Retry-After", "")
            seconds = int(asked) if asked.isdecimal() else pause
            if response is None or response.status_code not in BUSY or seconds > LONGEST_PAUSE:
                raise
        until = time.monotonic() + seconds * random.uniform(1, 1.5)  # a class that asked together mustn't again
        while time.monotonic() < until:
            waiting()
            time.sleep(0.05)
    return request()


def _counter(received: Callable[[int], None]) -> Any:
    """A class that huggingface_hub takes for a progress bar, and that passes on one file's bytes so far."""

    class Counter:
        def __init__(self, initial: int = 0, **_: Any) -> None:
            self.count = initial

        def __enter__(self) -> Self:
            return self

        def __exit__(self, *_: Any) -> None:
            pass

        def update(self, count: int) -> None:
            self.count += count
            received(self.count)

    return Counter


@contextmanager
def _bar_unless(progress: Progress | None, model_id: str) -> Iterator[Progress]:
    from tqdm import tqdm

    bars: list[tqdm] = []  # made at the first report, so that a refusal is all that is printed

    def draw(done: int, total: int) -> None:
        if total and not bars:
            bars.append(tqdm(desc=f"Downloading {model_id}", total=total, unit="B", unit_scale=True))
        for bar in bars:
            bar.update(done - bar.n)

    try:
        yield progress or draw
    finally:
        for bar in bars:
            bar.close()


class _Library:
    """huggingface_hub's global settings. A cancelled download may end after the next has begun, so they are counted."""

    def __init__(self) -> None:
        self._lock, self._users, self._usual = threading.Lock(), 0, (0, False, 0, 0)

    @contextmanager
    def quiet_and_interruptible(self) -> Iterator[None]:
        """Plain HTTP in small chunks: Xet reports from threads of its own, where an exception cancels nothing."""
        from huggingface_hub import constants

        with self._lock:
            self._users += 1
            if self._users == 1:
                timeout = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_TIMEOUT)
                self._usual = self._exchange(logging.CRITICAL, True, 2**18, timeout)
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._exchange(*self._usual)

    @staticmethod
    def _exchange(level: int, no_xet: bool, chunk: int, timeout: int) -> tuple[int, bool, int, int]:
        from huggingface_hub import constants
        from huggingface_hub.utils.logging import get_logger

        before = get_logger().level, constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE
        get_logger().setLevel(level)
        constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE = no_xet, chunk
        usual_timeout, constants.HF_HUB_ETAG_TIMEOUT = constants.HF_HUB_ETAG_TIMEOUT, timeout
        return *before, usual_timeout


_library = _Library()
