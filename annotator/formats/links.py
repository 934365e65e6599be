"""Addresses without what tells who shared or followed them."""

import html
import re
from urllib.parse import quote, unquote

_PARTS = re.compile(r"((?:https?:)?//)(?:[^/?#]*@)?([^/?#]*)([^?#]*)(?:\?([^#]*))?(?:#(.*))?", re.I | re.S)
_EVERYWHERE = re.compile(
    r"(utm|mtm|pk|hsa|mc|oly|vero|share|sharer|x-amz|x-goog)[_-].*|__?hs.+|_g[al]|_openstat|mkt_tok"
    r"|(fb|g|d|ms|y|tw|tt|sc)clid|msclkid|[gw]braid|gad_source|srsltid|igsh(id)?|li_fat_id|mibextid"
    r"|ref_src|ref_url|spm|spm_id_from|from_spmid|scm|vd_source|xsec_(token|source)|isappinstalled"
    r"|share(id|uid|token|from|r)|wxshare_count|pass_ticket|exportkey|unlocked_article_code"
    r"|((access|auth|id|refresh|session)[_-]?)?token|(j|php|asp)?sess(ion)?_?id|api[_-]?key|passw(or)?d",
    re.I,
)
# On other sites these names may say which page is meant.
_BY_SITE = {
    "weixin.qq.com": "scene|subscene|ascene|chksm|key|uin|srcid|mpshare|from|devicetype|version|lang|nettype"
    "|abtest_cookie|wx_header|fontscale|fontgear|clicktime|enterid|countrycode|acctmode|poc_token|click_id"
    "|xtrack|realreporttime|rd2werd|winzoom|session_us|fasttmpl_.+|nwr_flag|wxtoken|appmsg_token",
    "youtube.com": "si|feature|pp",
    "youtu.be": "si|feature",
    "spotify.com": "si",
    "twitter.com": "s|t",
    "x.com": "s|t",
    "bilibili.com": "mid|buvid|unique_k|up_id|timestamp|bbid|ts",
    "xiaohongshu.com": "appuid|apptime|xhsshare|shareredid",
    "nytimes.com": "smid|sgrp",
    "medium.com": "source|sk",
    "substack.com": "r",
    "linkedin.com": "trk|trackingid|rcm",
}
_WECHAT_ARTICLE = "(?!(__biz|mid|idx|sn|appmsgid|itemidx|sign|src|timestamp|ver|signature|tempkey)$).*"
_TAG = re.compile(rb"""<[a-zA-Z](?:[^<>"]|"[^"]*")*+>""")
_VALUE = re.compile(rb'"[^"]*"')
_ADDRESS = re.compile(r"""(?:https?:)?//[^\s"'<>]+""", re.I)
_REFERENCE = re.compile(r"&#?\w+;")
_DEEPEST = 3


def cleaned(url: str, depth: int = 0) -> str:
    """Without credentials, or sharing and tracking tokens. All else stays byte for byte."""
    if not (parts := _PARTS.fullmatch(url)):
        return url
    scheme, host, path, query, fragment = parts.groups()
    site = f".{host.lower().partition(':')[0]}"
    own = next((names for name, names in _BY_SITE.items() if site.endswith(f".{name}")), "")
    if site == ".mp.weixin.qq.com" and path.split("/")[1:2] == ["s"]:
        own = _WECHAT_ARTICLE
    url = scheme + host + re.sub(r"(?i);jsessionid=[^/;]*", "", path)
    if query is not None:
        url += _fields("?", query, own, depth)
    if fragment is not None and "?" in fragment:
        route, _, fields = fragment.partition("?")
        url += f"#{route}{_fields('?', fields, '', depth)}"
    elif fragment is not None:
        url += _fields("#", fragment, "", depth) if "=" in fragment else f"#{fragment}"
    return url


def cleaned_page(page: bytes) -> bytes:
    """A snapshot with every address in its tags cleaned. Its text stays, since blocks are ranges in it."""
    return _TAG.sub(lambda tag: _VALUE.sub(_cleaned_value, tag[0]) if b"//" in tag[0] else tag[0], page)


def _cleaned_value(quoted: re.Match[bytes]) -> bytes:
    """It is escaped as a capture would, so that a page which is imported again goes out the same."""
    if b"//" not in quoted[0] or quoted[0].startswith(b'"data:'):
        return quoted[0]
    # Only whole references are read: in an attribute, `&copy=1` has no copyright sign.
    value = _REFERENCE.sub(lambda found: html.unescape(found[0]), quoted[0][1:-1].decode())
    clean = _ADDRESS.sub(lambda url: cleaned(url[0]), value)
    return b'"%s"' % re.sub('[&"<>]', lambda mark: f"&#{ord(mark[0])};", clean).encode()


def _fields(mark: str, fields: str, own: str, depth: int) -> str:
    kept = []
    for field in fields.split("&"):
        name, _, value = field.partition("=")
        key = unquote(name).removeprefix("amp;")
        if _EVERYWHERE.fullmatch(key) or (own and re.fullmatch(own, key, re.I)):
            continue
        # A share button's address holds that of the page.
        inner = unquote(value)
        if depth < _DEEPEST and (clean := cleaned(inner, depth + 1)) != inner:
            field = f"{name}={quote(clean, safe='')}"
        kept.append(field)
    return mark + "&".join(kept) if kept else ""
