"""Reading L1GHT, as Outcrop, m1nd and people write it."""

import re
from collections.abc import Iterator
from itertools import accumulate
from urllib.parse import unquote

from outcrop.documents import light
from outcrop.documents.light import Anchor, Claim, Evidence, Link, Malformed, Memory, Section, unescape

MARKER = re.compile(
    r"\[ ?(?:[⍂⍐⍌] *(entity|state|event)|⟁ *(\w+)|(RED blocker|AMBER warning)|𝔻 *(\w+)) *:((?:[^][]|\[[^][]*\])*)\]",
    re.IGNORECASE,
)
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`).{1,2000}?(?<!`)\1(?!`)")
_KEYS = {
    key.lower(): key
    for key in ("Protocol", "Node", "State", "Created", "Source-Agent", "Supersedes", "Origin-Brain", "Depends on")
}


def is_light(text: str) -> bool:
    """Return whether any Markdown is L1GHT: it names the protocol, or has two kinds of marker, outside its code."""
    if "L1GHT/" not in text and not re.search(light.MARKER_START, text):
        return False
    prose = "\n".join(line for _, line in _prose(text.split("\n"), 0))
    kinds = {match[0].partition(":")[0].lower() for match in MARKER.finditer(prose)}
    return "Protocol: L1GHT/" in prose or len(kinds) > 1


def read(text: str, default_label: str) -> Memory:
    """Raise `Malformed` for a file whose meaning is in doubt."""
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if line.startswith(("<<<<<<< ", ">>>>>>> ")):
            raise Malformed(number, "a merge conflict is not resolved")
    header, start = _header(lines)
    memory = Memory(header.get("Node") or default_label, header)
    memory.links = [Link("depends_on", target, 1) for target in header.get("Depends on", "").split("\n") if target]
    _Body(memory, lines, start).read()
    return memory


def label_from(name: str) -> str:
    """Return the label of a memory whose header gives none."""
    return name.removesuffix(".md").removesuffix(".light")


def header_end(lines: list[str]) -> int:
    """Return how many lines the header takes."""
    return _header(lines)[1]


def _header(lines: list[str]) -> tuple[dict[str, str], int]:
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    fenced = lines[first].strip() == "---"
    if not fenced and not re.match(r"(?i)\s*(Protocol|Node) *:", lines[first]):
        return {}, 0
    header: dict[str, str] = {}
    key = ""
    for index in range(first + fenced, len(lines)):
        line = lines[index].strip()
        if line == "---" or not (line or fenced):
            return header, index + 1
        if line.startswith("- ") and key:
            header[key] = f"{header[key]}\n{unescape(line[2:].strip())}".lstrip("\n")
        elif ":" in line:
            name, _, value = line.partition(":")
            key = _KEYS.get(name.strip().lower(), name.strip())
            header[key] = unescape(value.strip())
            if key == light.FORMAT_KEY and header[key] != light.FORMAT_VERSION:
                raise Malformed(index + 1, f"format {header[key]} needs a newer Outcrop")
    if fenced:
        raise Malformed(first + 1, "the header has no closing `---`")
    return header, len(lines)


def _prose(lines: list[str], start: int) -> Iterator[tuple[int, str]]:
    """Yield each line that is not in a code block with its number, and with its code spans blanked."""
    fence = ""
    for number, line in enumerate(lines[start:], start + 1):
        opening = _FENCE.match(line)
        if fence:
            fence = "" if opening and opening[1].startswith(fence) else fence
        elif opening:
            fence = opening[1]
        else:
            yield number, _CODE_SPAN.sub(lambda span: "_" * len(span[0]), line) if "`" in line else line


class _Body:
    """A claim's text is the prose before its marker, and on the same line."""

    def __init__(self, memory: Memory, lines: list[str], start: int) -> None:
        self._memory = memory
        self._lines = lines
        self._offsets = [0, *accumulate(len(line) + 1 for line in lines)]
        self._taken = start
        """The lines up to here are spoken for."""
        self._claim: Claim | None = None
        self._qualified: Claim | None = None
        """What a confidence or an ambiguity would be about."""

    def read(self) -> None:
        memory = self._memory
        for number, line in _prose(self._lines, self._taken):
            if heading := re.match(r" {0,3}(#{1,2}) +(.*)", line):
                self._end_section(number - 1)
                title = unescape(MARKER.sub("", self._lines[number - 1][heading.start(2) :]).strip())
                if heading[1] == "#":
                    memory.title = memory.title or title
                else:
                    memory.sections.append(Section(title, number, 0))
                self._taken = number
            if "[" in line:
                self._markers(number, line)
        self._end_section(len(self._lines) - (not self._lines[-1]))

    def _markers(self, number: int, line: str) -> None:
        if unread := re.search(r"\[ ?[⍂⍐⍌⟁𝔻]", MARKER.sub("", line)):
            raise Malformed(
                number, f"the marker that starts with `{unread[0]}` is not of the form `[glyph kind: value]`"
            )
        original = self._lines[number - 1]
        for marker in MARKER.finditer(line):
            claim_kind, link_kind, flag, qualifier = (part and part.lower() for part in marker.groups()[:4])
            written = original[marker.start(5) : marker.end(5)].strip()
            if claim_kind:
                self._add_claim(claim_kind, unescape(written), number)
            elif link_kind:
                (self._claim or self._memory).links.append(Link(link_kind, unescape(written), number))
                self._qualified = None
            elif flag:
                self._memory.flags.append(f"{flag.partition(' ')[2]}: {unescape(written)}")
                self._qualified = None
            else:
                offset = self._offsets[number - 1]
                self._qualify(qualifier, written, number, (offset + marker.start(), offset + marker.end()))
            if self._claim and not flag:
                self._claim.end_line, self._taken = number, number
            elif not MARKER.sub("", line).strip():
                self._lines[number - 1] = ""

    def _add_claim(self, kind: str, label: str, number: int) -> None:
        if not label:
            raise Malformed(number, "a claim has no label")
        text, start = self._text(number, MARKER.sub("", self._lines[number - 1]).strip())
        self._claim = self._qualified = Claim(label, kind, text, line=number, start_line=start)
        self._memory.claims.append(self._claim)

    def _text(self, last: int, tail: str = "") -> tuple[str, int]:
        """Return the prose that no claim has yet, before line `last`, and where it starts."""
        lines = self._lines[self._taken : last - 1]
        start = next((self._taken + index + 1 for index, line in enumerate(lines) if line.strip()), last)
        return unescape("\n".join([*lines, tail if tail.strip("-*+ ") else ""]).strip()), start

    def _qualify(self, qualifier: str, written: str, number: int, span: tuple[int, int]) -> None:
        claim = self._claim
        if claim is None:
            if qualifier == "evidence" and not (self._memory.links or self._memory.flags):
                raise Malformed(number, "evidence comes before any claim; write the claim's marker first")
        elif qualifier == "evidence":
            claim.evidence.append(Evidence(unescape(written), None, number, span))
        elif qualifier == "anchor" and claim.evidence:
            claim.evidence[-1].anchor, claim.evidence[-1].anchor_span = _anchor(written), span
        elif qualifier == "confidence" and self._qualified:
            claim.confidence = _confidence(written, number)
        elif qualifier == "ambiguity" and self._qualified:
            claim.ambiguity = unescape(written)

    def _end_section(self, last: int) -> None:
        # People also write a claim's marker first, and its text below.
        if self._claim and not self._claim.text and last > self._taken:
            self._claim.text, self._claim.end_line = self._text(last + 1)[0], last
        if self._memory.sections and not self._memory.sections[-1].end_line:
            self._memory.sections[-1].end_line = last
        self._claim = self._qualified = None


def confidence_of(written: str) -> float | None:
    text = written.strip().lower()
    if re.fullmatch(r"[0-9]*[.,]?[0-9]+(e-[0-9]+)?", text) and (number := float(text.replace(",", "."))) <= 1:
        return number
    return light.CONFIDENCE_WORDS.get(text)


def _confidence(written: str, number: int) -> float:
    confidence = confidence_of(written)
    if confidence is None:
        raise Malformed(number, f"confidence `{written[:40]}` is not 0 to 1, low, medium, high or certain")
    return confidence


def _anchor(written: str) -> Anchor:
    """Read `SYMBOL FINGERPRINT key=value...`. Whatever is not understood makes the evidence unverified, no more."""
    symbol, fingerprint, *rest = [*written.split(), "-", "-"]
    extra = dict(word.split("=", 1) for word in rest if "=" in word)
    copies = extra.get("copies", "")
    return Anchor(
        "" if symbol == "-" else unquote(symbol),
        "" if fingerprint == "-" else fingerprint,
        extra.get("blob", "") if re.fullmatch(r"[0-9a-f]{12,40}", extra.get("blob", "")) else "",
        unquote(extra.get("word", "")),
        int(copies) if re.fullmatch(r"[0-9]{1,6}", copies) else 1,
    )
