"""The header of a definition, as one short line."""

_LIMIT = 400


def signature(shown: bytes, start: int, end: int) -> str:
    cut = end - start > 4 * _LIMIT
    text = shown[start : start + 4 * _LIMIT if cut else end].decode("utf-8", "ignore")
    if "\n" in text:
        text = " ".join(text.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
    if cut or len(text) > _LIMIT:
        return text[:_LIMIT] + "…"
    return text.rstrip().removesuffix("=>").rstrip(" :;{")


def first_line(shown: bytes, start: int, end: int) -> tuple[int, int]:
    end = min(end, start + 120)
    line_end = shown.find(b"\n", start, end)
    return start, end if line_end < 0 else line_end
