"""How a page or a style sheet names another file."""

import re

from outcrop.languages.language import External, Found, Project
from outcrop.languages.structure.language import file_above, first_file, only_file


def find_asset(project: Project, origin: str, specifier: str) -> Found:
    """A path that starts with a slash is below some root that only the server knows."""
    if re.match(r"\w+:|//", specifier):
        return External(specifier)
    path = re.split("[?#]", specifier)[0]
    if not path.startswith("/"):
        return first_file(project, [origin + path])
    path = path[1:]
    return file_above(project, origin, path, f"static/{path}", f"public/{path}") or only_file(project, f"static/{path}")
