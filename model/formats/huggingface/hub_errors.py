"""Why a download failed, and what would help."""

from collections.abc import Iterator
from typing import Any
from urllib.request import getproxies

from ...support.language import tr

BUSY = (429, 500, 502, 503, 504)


def response_in(failure: BaseException) -> Any:
    """The server's answer, if it gave one. The library may have wrapped it in an error of its own."""
    return next((each for cause in _causes(failure) if (each := getattr(cause, "response", None)) is not None), None)


def explain(model_id: str, failure: Exception) -> str:
    from huggingface_hub import errors

    def caused_by(*kinds: type) -> bool:
        return any(isinstance(cause, kinds) for cause in _causes(failure))

    sign_in = tr("set HF_TOKEN to a token from huggingface.co/settings/tokens")
    if caused_by(errors.GatedRepoError):
        text = tr("{model_id} is gated. Accept its licence on huggingface.co, then {sign_in}.")
    elif caused_by(errors.RepositoryNotFoundError, errors.HFValidationError):
        text = tr("“{model_id}” is neither a folder nor a public model on Hugging Face. If it is private, {sign_in}.")
    else:
        if caused_by(errors.OfflineModeIsEnabled):
            reason = tr("HF_HUB_OFFLINE is set, and the model is not on this machine. Unset it to download.")
        elif (response := response_in(failure)) is not None:
            reason = _refusal(response.status_code).format(status=response.status_code, sign_in=sign_in)
        else:
            reason = _no_answer(failure)
        return tr("Can't download {model_id}. {reason}").format(model_id=model_id, reason=reason)
    return text.format(model_id=model_id, sign_in=sign_in)


def _refusal(status: int) -> str:
    if status == 429:
        return tr(
            "Hugging Face has had too many requests from this address (429), as happens when a class shares one. "
            "Wait a few minutes, or {sign_in}."
        )
    if status == 401:
        return tr(
            "The server refused the sign-in (401). A stored token may have expired: remove it, which is enough for a "
            "public model, or {sign_in}."
        )
    if status in (403, 407):
        return tr("Access was refused ({status}), by a proxy or mirror, or because the token may not read this model.")
    if status >= 500:
        return tr("The server has trouble of its own ({status}). Try again in a few minutes.")
    return tr("The server answered {status}. Check the name.")


def _no_answer(failure: Exception) -> str:
    from huggingface_hub import constants

    told = " ".join(map(str, _causes(failure)))
    if "CERTIFICATE_VERIFY_FAILED" in told:
        return tr("The server's certificate isn't trusted. If your network has its own, set SSL_CERT_FILE to it.")
    if "scheme for proxy" in told:
        return tr(
            "The proxy's address must begin with http://, https:// or socks5://. Check ALL_PROXY and HTTPS_PROXY."
        )
    if type(failure).__module__ == "builtins" and (reason := getattr(failure, "strerror", None)):
        text = tr("Writing to {folder} failed: {reason}. HF_HOME chooses another place.")
        return text.format(folder=constants.HF_HUB_CACHE, reason=reason)
    if getproxies().keys() - {"no"}:  # never quoted, since an address may hold a password
        return tr("Check the network connection. It goes through a proxy, so check ALL_PROXY and HTTPS_PROXY too.")
    return tr("Check the network connection. The bundled models need no network.")


def _causes(failure: BaseException | None) -> Iterator[BaseException]:
    while failure:
        yield failure
        failure = failure.__cause__
