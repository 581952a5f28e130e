"""Fetching a model from the Hugging Face Hub."""

from pathlib import Path
from typing import Any

from ..errors import AttnscopeError
from ..files import read_json

FILES = ("config.json", "tokenizer.json", "model.safetensors")


def fetch(model_id: str) -> Path:
    """The folder of a model's files. One that is already cached opens without any network."""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(model_id, name) for name in FILES]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        config = Path(hf_hub_download(model_id, FILES[0]))
        if read_json(config, dict[str, Any]).get("model_type") == "t5":  # others are refused before their weights
            for name in FILES[1:]:
                hf_hub_download(model_id, name)
        return config.parent
    except AttnscopeError:
        raise
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise AttnscopeError(f"“{model_id}” is neither a folder nor a public model on Hugging Face.") from error
    except errors.RemoteEntryNotFoundError as error:
        raise AttnscopeError(f"{model_id} lacks one of the files that attnscope needs: {', '.join(FILES)}.") from error
    except Exception as error:  # the HTTP client's errors share no base class with the hub's
        raise AttnscopeError(
            f"Can't download {model_id}. Check the name, the network connection and the free disk space. "
            "The bundled models need no network."
        ) from error
