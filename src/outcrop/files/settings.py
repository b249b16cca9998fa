"""The repository's settings, from `.outcrop/settings.toml`."""

import os

import msgspec

from outcrop.errors import OutcropError

SETTINGS_PATH = ".outcrop/settings.toml"


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    exclude: tuple[str, ...] = ()
    redact: tuple[str, ...] = ("**/vcr/**", "**/cassettes/**", "*.har", ".pi/sessions/**", "tests/e2e_results/**")
    synonyms: dict[str, tuple[str, ...]] = {}

    def __post_init__(self) -> None:
        for glob in (*self.exclude, *self.redact):
            if glob.startswith("!"):
                raise ValueError(f"`{glob}` starts with `!`, but these lists have no exceptions")


def read_settings(root: str) -> Settings:
    location = os.path.join(root, *SETTINGS_PATH.split("/"))
    if not os.path.isfile(location):
        return Settings()
    if os.path.realpath(location) != location:
        raise OutcropError("bad_settings", f"{SETTINGS_PATH} is reached through a link. Make it a plain file.")
    try:
        with open(location, encoding="utf-8-sig") as file:
            return msgspec.toml.decode(file.read(), type=Settings)
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        takes = "`exclude` and `redact`, each a list of globs, and `synonyms`, a table of lists of words"
        message = f"{SETTINGS_PATH}: {error}. It takes {takes}."
        raise OutcropError("bad_settings", message) from error
