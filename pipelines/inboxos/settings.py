"""Settings, from flags, then the environment, then `.env`. An empty value is unset.

A field's name in capitals, after its group's prefix, is the name of the setting. `.env.example` explains each.
"""

import difflib
import io
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args
from urllib.parse import urlsplit

import platformdirs
from dotenv.parser import parse_stream

from inboxos.errors import UsageError

T = TypeVar("T")
_SERVICE = re.compile(r"(?:IMAP\d*|SEAWEEDFS|NOCODB|PAPRA|OLLAMA)_")


def _flag(text: str) -> bool:
    if text.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("true or false")
    return text.lower() in ("true", "yes", "on", "1")


def _at_least(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ValueError(f"a whole number, {least} or more")
        return int(text)

    return parse


def _seconds(text: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *(s|m|min|h)?", text.lower())
    if not match:
        raise ValueError("a duration such as 240, 90s, 4m or 2h")
    return float(match[1]) * {"m": 60, "min": 60, "h": 3600}.get(match[2], 1)


def _path(text: str) -> Path:
    try:
        return Path(os.path.expandvars(text)).expanduser()
    except RuntimeError:
        raise ValueError("a path whose ~ names a user that exists") from None


def _url(text: str) -> str:
    try:
        parts = urlsplit(text)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in text
    except ValueError:
        valid = False
    if not valid:
        raise ValueError("an address such as http://host:port or https://host")
    return text.rstrip("/")


def _token(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text):
        raise ValueError("plain ASCII with no spaces; copy it again")
    return text


def _prefix(text: str) -> str:
    if not re.fullmatch(r"\w[\w.@-]*", text.strip("/"), re.ASCII):
        raise ValueError("one name of letters, digits and . _ @ -")
    return text.strip("/")


def _addresses(text: str) -> tuple[str, ...]:
    found = tuple(re.findall(r"[^\s,;<>\"'\[\]]+@[^\s,;<>\"'\[\]]+", text.lower()))
    if not found:
        raise ValueError("mail addresses with commas between them")
    return found


def _table_ids(text: str) -> dict[str, str]:
    pairs = [re.fullmatch(r"([\w-]+):([\w-]+)", pair) for pair in re.sub(r"[\s\"'{}\\]", "", text).split(",") if pair]
    if not all(pairs):
        raise ValueError('JSON such as {"finance": "m1a2b3"}')
    return {pair[1]: pair[2] for pair in pairs if pair}


Text = Annotated[str, str]
Token = Annotated[str, _token]
Url = Annotated[str, _url]
Flag = Annotated[bool, _flag]
Count = Annotated[int, _at_least(1)]
Offset = Annotated[int, _at_least(0)]
Seconds = Annotated[float, _seconds]
File = Annotated[Path, _path]


@dataclass(frozen=True, kw_only=True)
class ImapSettings:
    """One account: IMAP_HOST and so on. Further accounts are IMAP2_HOST, IMAP3_HOST…"""

    prefix: str = "IMAP_"
    host: Text
    user: Text
    port: Count | None = None
    password: Text | None = field(default=None, repr=False)
    use_ssl: Flag = True
    ca_file: File | None = None
    mailbox: Text = "INBOX"
    daily_megabytes: Count | None = None
    oauth_provider: Text | None = None
    oauth_client_id: Token | None = None
    oauth_client_secret: Token | None = field(default=None, repr=False)
    oauth_refresh_token: Token | None = field(default=None, repr=False)
    oauth_tenant: Token | None = None
    oauth_token_url: Url | None = None


@dataclass(frozen=True, kw_only=True)
class S3Settings:
    endpoint: Url
    access_key: Token = field(repr=False)
    secret_key: Text = field(repr=False)
    bucket: Token
    region: Token = "us-east-1"


@dataclass(frozen=True, kw_only=True)
class NocoSettings:
    base_url: Url
    api_token: Token = field(repr=False)
    project_id: Token
    module_tables: Annotated[dict[str, str], _table_ids] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class PapraSettings:
    base_url: Url
    api_token: Token = field(repr=False)
    organization_id: Token


@dataclass(frozen=True, kw_only=True)
class Settings:
    inboxos_home: File = field(default_factory=lambda: platformdirs.user_data_path("inboxos"))
    inboxos_prefix: Annotated[str, _prefix] = ""
    inboxos_ephemeral: Flag = False
    owner_addresses: Annotated[tuple[str, ...], _addresses] = ()
    batch_size: Count = 1000
    dry_run: Flag = False
    time_budget: Seconds | None = None
    healthcheck_url: Url | None = field(default=None, repr=False)

    max_emails: Count | None = None
    since_uid: Offset | None = None
    mbox_bucket: Token | None = None
    mbox_object_key: Text | None = None
    start_offset_override: Offset | None = None

    tables_url: Text | None = field(default=None, repr=False)
    keep_containers: Flag = False
    tesseract_bin: Text = "tesseract"
    ocr_languages: Text | None = None
    readpst_bin: Text = "readpst"
    aliases_file: File | None = None

    ollama_base_url: Url | None = None
    llm_base_url: Url | None = None
    llm_api_key: Token | None = field(default=None, repr=False)
    llm_backend: Text | None = None
    llm_model: Text | None = None
    llm_concurrency: Count = 2
    llm_context: Count = 8192
    llm_timeout: Seconds = 600
    opencode_bin: Text = "opencode"
    opencode_prompt_dir: File | None = None
    inboxos_shortcuts: Flag = True

    s3: S3Settings | None = None
    nocodb: NocoSettings | None = None
    papra: PapraSettings | None = None
    imap_values: Mapping[str, str] = field(default_factory=dict, repr=False)

    def accounts(self) -> list[ImapSettings]:
        """The IMAP accounts. They are checked only here, so that commands with no use for them still run."""
        prefixes = sorted({name.partition("_")[0] + "_" for name in self.imap_values}, key=lambda p: (len(p), p))
        groups = (_group(ImapSettings, prefix, self.imap_values, prefix=prefix) for prefix in prefixes)
        return [group for group in groups if group]


GROUPS: dict[str, type] = {
    "": Settings,
    "IMAP_": ImapSettings,
    "SEAWEEDFS_S3_": S3Settings,
    "NOCODB_": NocoSettings,
    "PAPRA_": PapraSettings,
}


def setting_names() -> list[str]:
    return [prefix + name.upper() for prefix, group in GROUPS.items() for name in _parsers(group)]


def load_settings(env_file: Path | None = None, **flags: object) -> Settings:
    """Read the settings. `flags` are settings by their lower-case names; None is unset."""
    given = {name.upper(): str(value) for name, value in flags.items() if value is not None}
    return parse_settings({**_filled(_read_env_file(env_file)), **_filled(os.environ), **given})


def parse_settings(values: Mapping[str, str]) -> Settings:
    values = _filled(values)
    return Settings(
        **_parsed(Settings, "", values),
        s3=_group(S3Settings, "SEAWEEDFS_S3_", values),
        nocodb=_group(NocoSettings, "NOCODB_", values),
        papra=_group(PapraSettings, "PAPRA_", values),
        imap_values={name: value for name, value in values.items() if re.match(r"IMAP\d*_", name)},
    )


def _filled(values: Mapping[str, str]) -> dict[str, str]:
    return {name: value.strip() for name, value in values.items() if value.strip()}


def _parsers(group: type) -> dict[str, Callable[[str], object]]:
    hints = ((each.name, hint) for each in fields(group) for hint in (each.type, *get_args(each.type)))
    return {name: hint.__metadata__[0] for name, hint in hints if hasattr(hint, "__metadata__")}


def _parsed(group: type, prefix: str, values: Mapping[str, str]) -> dict[str, Any]:
    parsed = {}
    for name, parse in _parsers(group).items():
        setting = prefix + name.upper()
        if setting in values:
            try:
                parsed[name] = parse(values[setting])
            except ValueError as error:
                raise UsageError(f"{setting} must be {error}.") from None
    return parsed


def _group(group: type[T], prefix: str, values: Mapping[str, str], /, **fixed: str) -> T | None:
    parsed = _parsed(group, prefix, values)
    if not parsed:
        return None
    required = [each.name for each in fields(group) if each.default is each.default_factory is MISSING]  # type: ignore[arg-type]
    if missing := [prefix + name.upper() for name in required if name not in parsed]:
        raise UsageError(f"{prefix}{next(iter(parsed)).upper()} is set, so {' and '.join(missing)} must be set too.")
    return group(**parsed, **fixed)


def _read_env_file(named: Path | None) -> dict[str, str]:
    path = named or Path(".env")
    if not named and not path.is_file():
        return {}
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise UsageError(f"{path} could not be read: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    values, places = {}, {}
    for binding in parse_stream(io.StringIO(text)):
        line = binding.original.line + binding.original.string.removesuffix(binding.original.string.lstrip()).count(
            "\n"
        )
        if binding.error or (binding.key and binding.value is None):
            raise UsageError(f"Line {line} of {path} is not NAME=value. Mend it, or put # before it.")
        if binding.key and binding.value is not None:
            values[binding.key.upper()], places[binding.key.upper()] = binding.value, f"Line {line} of {path}"
    given = {*_filled(values), *_filled(os.environ)}
    for name, place in places.items():
        _refuse_misspelling(name, place, given)
    return values


def _refuse_misspelling(name: str, place: str, given: set[str]) -> None:
    """A misspelt setting would quietly leave a default in force.

    Other programs' names may share the file. One that begins like a service's is theirs only if the service is set up.
    """
    prefix = name.partition("_")[0] + "_"
    known = setting_names()
    if re.match(r"IMAP\d+_", name):
        known = [re.sub("^IMAP_", prefix, each) for each in known]
    if name in known:
        return
    kin = [each for each in known if each.startswith(prefix) and _SERVICE.match(prefix)]
    if name in given and kin and given.isdisjoint(kin):
        close = difflib.get_close_matches(name, kin, n=1, cutoff=0)
    else:
        close = difflib.get_close_matches(name, known, n=1, cutoff=0.9)
    if close:
        raise UsageError(f"{place} sets {name}, which is no setting. Did you mean {close[0]}?")
