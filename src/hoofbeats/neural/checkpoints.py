"""Finds a checkpoint on the Hub or on disk, and says exactly which weights it holds."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from hoofbeats.digests import digest
from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.inputs.downloads import home
from hoofbeats.inputs.tables import file_hash

_MODEL_FILES = {".safetensors", ".bin", ".json", ".jinja", ".model", ".txt", ".tiktoken"}
_TRAINING_FILES = {"training_args.bin", "trainer_state.json", "optimizer.bin"}


@dataclass(frozen=True)
class Checkpoint:
    source: str
    """A Hub id or a folder."""
    commit: str | None
    identity: str
    """The Hub id at its commit, or a hash of the folder's files wherever it lies."""
    config_file: Path

    @property
    def is_adapter(self) -> bool:
        return self.config_file.name == "adapter_config.json"


def require_local_extra(purpose: str) -> None:
    if not all(map(find_spec, ("torch", "transformers", "accelerate", "peft"))):
        raise InputError(
            f"{purpose} needs PyTorch and Transformers. Install hoofbeats with its `local` extra: "
            "pip install '.[local]' in its folder."
        )


def find_checkpoint(name: str, revision: str | None = None) -> Checkpoint:
    folder = Path(name).expanduser()
    if folder.is_dir():
        for config_file in (folder / "adapter_config.json", folder / "config.json"):
            if config_file.is_file():
                return Checkpoint(str(folder.resolve()), None, f"files:{_fingerprint(folder)}", config_file)
        raise InputError(f"{folder} has no config.json or adapter_config.json. Name a saved model's folder.")
    if name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise InputError(f"There is no folder {name}. Name a saved model's folder, or ORG/NAME on the Hub.")
    config_file = _hub_config(name, revision)
    commit = config_file.parent.name
    return Checkpoint(name, commit, f"{name}@{commit}", config_file)


def _hub_config(name: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    failures = []
    for file_name in ("config.json", "adapter_config.json"):
        try:
            return Path(hf_hub_download(name, file_name, revision=revision))
        except Exception as error:  # The client raises its own errors, its HTTP library's and the system's.
            failures.append(error)
    raise HoofbeatsError(
        f"Cannot get {name} from the Hugging Face Hub ({str(failures[0]).strip().splitlines()[0]}). "
        "Check its name and the connection; for a gated model, accept its terms and run `hf auth login`."
    ) from failures[0]


def _fingerprint(folder: Path) -> str:
    files = sorted(
        path for path in folder.iterdir() if path.suffix in _MODEL_FILES and path.name not in _TRAINING_FILES
    )
    return digest([(path.name, _remembered_hash(path)) for path in files]).hex()


def _remembered_hash(path: Path) -> str:
    """Hashing large weights takes minutes, so it is done again only when a file changes."""
    status = path.stat()
    if status.st_size < 2**26:
        return file_hash(path)
    note = home() / "hashes" / digest(str(path.resolve()), status.st_size, status.st_ctime_ns).hex()
    if not (note.is_file() and note.stat().st_size):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(file_hash(path))
    return note.read_text()
