"""The signs by which an unmarked secret is known: its name, or what its text looks like."""

import re
from functools import lru_cache

_WORD_BREAK = re.compile(r"[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

# Only the end of a name counts: `db_password` is a secret, `password_policy` is not, and neither
# are the plural `http_tokens` or the idempotency marker `creation_token`.
_SECRET_NAME = re.compile(
    r"""(?: pass(?:word|wd|phrase)s? | secrets? | (?<!creation_)(?<!idempotency_)token
          | credentials? | connection_?strings? | kube_?config | (?:^|_|require)(?:pass|pwd|psk)
          | (?: private|secret|access|api|app|client|account|shared|auth|license|master
              | signing|encryption ) _?key
          | last_applied_configuration )
        (?:_(?: wo|raw|pem|openssh|base|b|hash|string|value|data|json|binary|plaintext
              | prod|production|staging|stage|dev|test|qa|old|new|primary|secondary|ro|rw ))*
        _?\d*$""",
    re.VERBOSE,
)
_ENCODED_NAME = re.compile(r"user_?data|custom_?data|base64|b64")
# What stands beside a secret inside `credentials { ... }`, and only points at it.
_LABEL_NAME = re.compile(
    r"(?:name|(?:^|_)(?:id|arn|type|kind|version|path|from|mode|user|url|audience))$"
)
_CHECKSUM_NAME = re.compile(r"sha\d|md5|crc32|hash(?!_key)|checksum|digest|etag|fingerprint")
_CHECKSUM = re.compile(r"[0-9a-fA-F]{32}(?:[0-9a-fA-F]{8}){0,12}")
_SWITCHES = {"", "true", "false", "yes", "no", "none", "enabled", "disabled", "auto", "required"}

_RESOURCE_IDS = ("arn:", "alias/", "projects/", "/subscriptions/")

_HINTS = ("pass", "secret", "token", "key", "@", "credential", "pwd", "psk", "connection")
_SIGNS = (*_HINTS, "bearer ", "basic ", "mysql ", "redis-cli ")
_CREDENTIAL = re.compile(
    r"""://[^/\s:@]*+:[^/\s@]++@ | (?<!\S)\w++:[^\s@]++@(?:tcp|unix)\(
      | \bmysql\b[^\n]{0,200}?\ -p[^\s$"'] | \bredis-cli\b[^\n]{0,200}?\ -a\ [^\s$"']
      | PRIVATE\ KEY(?:\ BLOCK)?-----
      | (?m:^["']?kind["']?:\ *["']?Secret\b) | \b(?:Bearer|Basic)\ (?![a-zA-Z]+\b)[\w+/=.~-]{8}""",
    re.VERBOSE,
)
# The ways in which scripts and settings files give a value to a name. An ARN has no space after
# its colons, and a value that opens with `$NAME`, `$(` or `{` only refers to a secret.
_NAME = r"""["']?(?P<name>[\w.-]++)["']?"""
_VALUE = r"""\\?["']?(?=(?P<value>(?:\$\d|[^\s"'$\\{\[;,&<])[^\s"'\\;,&<]{0,200}+))"""
_PAIRS = [
    re.compile(r"(?<![\w.-])" + pattern)
    for pattern in (
        rf"""(?P<name>[\w.-]++)(?:\\?["'] *+[:=]| *+=(?!=)|:[ \t]|>)[ \t]*+{_VALUE}""",
        rf"""(?P<name>[\w.-]++): *+\n[ \t]++(?![\w"'.-]++:(?!\S)|- |#){_VALUE}""",
        rf"""(?P<name>-[\w-]++|requirepass) (?!-){_VALUE}""",
        rf"""name["']?: *+{_NAME}\s++["']?value["']?: *+{_VALUE}""",
        rf"""value["']?: *+{_VALUE}[^\n]{{0,300}}+\s++["']?name["']?: *+{_NAME}""",
    )
]


def _words(name: str) -> str:
    return _WORD_BREAK.sub("_", name[-100:]).lower().strip("_")


@lru_cache(maxsize=65_536)
def is_secret_name(name: str) -> bool:
    return _SECRET_NAME.search(_words(name)) is not None


def is_label_name(name: str) -> bool:
    return _LABEL_NAME.search(_words(name)) is not None


@lru_cache(maxsize=65_536)
def is_telling_name(name: str) -> bool:
    """Whether a value under this name needs a closer look, whatever its own text."""
    return is_secret_name(name) or is_encoded_name(name)


def is_encoded_name(name: str) -> bool:
    return _ENCODED_NAME.search(name.lower()) is not None


def is_setting(text: str) -> bool:
    """`require_password = "true"` is a switch, and an ARN only says where a secret is."""
    return (len(text) < 9 and text.lower() in _SWITCHES) or text.startswith(_RESOURCE_IDS)


@lru_cache(maxsize=65_536)
def is_checksum_name(name: str) -> bool:
    return _CHECKSUM_NAME.search(name.lower()) is not None


def looks_like_checksum(text: str) -> bool:
    return len(text) >= 32 and _CHECKSUM.fullmatch(text) is not None


def may_carry_secret(text: str) -> bool:
    """A quick test that most text fails, before the slower ones."""
    return any(map(text.lower().__contains__, _SIGNS))


def carries_credential(text: str) -> bool:
    """Whether text holds a URL with a password, a private key or a Kubernetes Secret."""
    return _CREDENTIAL.search(text) is not None


def assigned_secrets(text: str) -> list[str]:
    """The values that a script or a settings file gives to secret names."""
    pairs = (match for pattern in _PAIRS for match in pattern.finditer(text))
    return [
        each["value"]
        for each in pairs
        if is_secret_name(each["name"]) and not is_setting(each["value"])
    ]
