"""Words that code uses for one another: mostly abbreviations, which count in both directions."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

_USUAL = """
    abs absolute; acc accumulator; ack acknowledge; addr address; admin administrator; algo alg algorithm;
    alloc allocate allocation allocator; alt alternative; app application; arg argument; arr array; async asynchronous;
    attr attribute; auth authn authentication authenticate; auth authz authorization authorize; avg average;
    bg background; bin binary; bool boolean; btn button; buf buff buffer; calc calculate; cb callback;
    cert certificate; cfg conf config configuration configure; ch chan channel; char chr character; cls class;
    cmd command; cmp compare comparison; cnt count; col column; concat concatenate; cond condition; conn connection;
    const constant; conv convert conversion; coord coordinate; cred credential; ctl ctrl control; ctor constructor;
    ctx context; cur curr current; db database; dbg debug; dec decimal; decl declaration; def definition;
    del delete; delim delimiter; dep dependency; desc description; dest dst destination; dev development;
    dict dictionary; diff difference; dir directory folder; doc document documentation; dt datetime;
    dup duplicate; el elem element; enc encoding encode; enum enumeration; env environment; eq equal; err error;
    esc escape; ev evt event; eval evaluate; exc exception; exec execute; expr expression; ext extension;
    fd descriptor; fg foreground; fmt format; fn func function; freq frequency; fs filesystem; gen generate generator;
    hdr header; hex hexadecimal; i18n internationalization; id ident identifier; idx index; img image;
    impl implementation; inc incr increment; info information; init initialize initialise initialization;
    int integer; iter iterator iterate; k8s kubernetes; kw keyword; l10n localization; lang language; len length;
    lib library; lit literal; loc location; max maximum; mem memory; meta metadata; mgr manager; min minimum;
    misc miscellaneous; mod module; msg message; mut mutable; mw middleware; mux multiplexer; nav navigation;
    net network; ns namespace; num number; obj object; op operation operator; opt option; org organization;
    param parameter; pass passwd pwd password; pat pattern; perf performance; perm permission; pkg package;
    pos position; pref preference; prev previous; priv private; proc process; prod production; prop property;
    proto protocol; ptr pointer; pub public; qty quantity; rand random; recv receive; ref reference;
    regex regexp; repo repository; repr representation; req request; res resp response; ret return; rm remove;
    sec second; sep separator; seq sequence; sess session; sig signature; sock socket; spec specification; src source;
    srv server; stats statistics; std standard; stmt statement; str string; svc service; sym symbol;
    sync synchronize synchronous; sys system; tbl table; temp tmp temporary; tmpl tpl template; tok token;
    ts timestamp; tx txn transaction; tz timezone; usr user; util utility; val value; var variable; vec vector;
    ver version; ws websocket; ws whitespace; color colour; normalize normalise; serialize serialise
"""


def table(own: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Return each word's synonyms: the usual ones, and a repository's own."""
    return _table(tuple((word, *others) for word, others in own.items()))


@lru_cache(maxsize=4)
def _table(own: tuple[tuple[str, ...], ...]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for group in (*map(str.split, _USUAL.split(";")), *map(_plain, own)):
        for word in group:
            found.setdefault(word, []).extend(other for other in group if other != word)
    return found


def _plain(group: Iterable[str]) -> list[str]:
    """Two words are looked up as one, which is how the index holds the neighbours in a name."""
    return ["".join(filter(str.isalnum, word.lower())) for word in group]
