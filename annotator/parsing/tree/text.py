"""What a block's own words say about its part in the page."""

import re
import unicodedata
from operator import add

_HAN_DIGITS = "一二三四五六七八九"
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_CJK}]|\d+|[^\W\d{_CJK}]+|\S")
_LONG_WORD = re.compile(rf"\d{{3,}}|[^\W\d{_CJK}]{{3,}}")
_CJK_RUN = re.compile(f"[{_CJK}]+")
_NUMBER = re.compile(
    r"(?P<before>\W{0,3}(?:第|(?:step|part|chapter|section|tip|day|no|q|top|schritt|teil)\b\W{0,2}"
    rf"|[{_CJK}]{{2}} ?(?=\w{{1,2}}[:、]))?)"
    rf"(?P<number>\d{{1,3}}(?:\.\d{{1,2}})*(?!\d)|[{_HAN_DIGITS}十]{{1,3}}(?=[\W是要章节条步部个点种])"
    r"|(?:[ivx]{1,4}|[a-h])(?=[.)]))(?P<after> ?[^\w\s]|[ 是要章节条步部个点种]|$)?"
)
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")

# Matched against folded text. The lists are general knowledge of each language, and make up for how few
# examples of any one word the training pages have.
_CUES = {
    "colon": r":\W{0,2}$",
    "question": r"[?؟]\W{0,2}$",
    "full_stop": r"[.。۔][\"”’)」]?$",
    "exclaims": r"!\W{0,2}$",
    "unfinished": r"[,;،、]$",
    "no_stop": r"\w$",
    "closes_bracket": r"[)\]】》>」]$",
    "opens_quote": r"^[\"“„«「‘]",
    "closes_quote": r"[\"”“»」’]\W?$",
    "opens_bracket": r"^[(\[【《<]",
    "bullet": r"^[-–—•·●○■□◆◇▪►▶★☆*✓✔√→#>]",
    "symbol": r"^[^\w\s]",
    "arrow": r"[▲△↑▼▽↓👇👆]",
    "key_value": r"^[^:,.。]{1,20}[:|丨/] ?[^/\s]",
    "has_question": r"[?؟]",
    "url": r"https?://|www\.",
    "contact": r"\w@\w|\d{3}[- ]?\d{4}|电话|邮箱|地址|\b(?:tel|phone|e-?mail|contact)\b",
    "date": r"\b(?:19|20)\d\d[-/.年]|\d月\d|\d\d:\d\d|\d,? (?:19|20)\d\d\b|\bago\b|today$|min read",
    "asks": r"为什么|为何|如何|怎么|怎样|什么|哪些|吗|^(?:why|how|what|when|where|which|who|can|is|do|does|"
    r"should|warum|wie|was)\b",
    "announces": r"如下|以下|下面|下图|下列|包括|分别|[几两三四五六\d] ?[个点种类条项步大]|看看|来看|一起|"
    r"\b(?:following|follows|below|here (?:are|is)|here.s|includes?|these|let.s|folgende\w*)\b",
    "says": r"(?:说|表示|称|写道|指出|认为|said|says|wrote).{0,6}[:,]",
    "contrasts": r"^(?:但|然而|不过|可是|相反|相比|而|另一方面|同样|与此同时|"
    r"(?:but|however|yet|on the other|in contrast|conversely|while|unlike|similarly|aber|doch)\b)",
    "adds": r"^(?:另外|此外|除了|除此|同时|还有|再|另一|(?:also|additionally|in addition|moreover|another|"
    r"furthermore|meanwhile|besides|außerdem|zudem)\b)",
    "concludes": r"^(?:所以|因此|总之|综上|总的|总结|结语|小结|最后|写在最后|以上|可见|好了|"
    r"(?:so|thus|therefore|in (?:short|summary|conclusion)|overall|finally|conclusion|summary|fazit)\b)",
    "exemplifies": r"^(?:比如|例如|举个|譬如|以.{1,12}为例|因为|具体|(?:for (?:example|instance)|because)\b)",
    "refers_back": r"^(?:这|那|其中|该|他|她|它|上面|上图|上述|"
    r"(?:this|that|these|it|he|she|they|das|dies\w*)\b)",
    "ordinal": r"^(?:首先|其次|然后|接着|第[一二三四五]|其[一二三]|"
    r"(?:first|second|third|next|then)(?:ly)?\b)",
    "credits": r"^\W{0,2}(?:作者|来源|编辑|责编|责任编辑|记者|撰文|文 ?[/|丨]|校对|审核|排版|"
    r"出品|监制|译者|编译|原标题|本文|原创|"
    r"(?:by|von|author|written|posted|published|updated|last updated|source|quelle)\b)",
    "captions": r"^\W{0,2}(?:图|表 ?\d|(?:fig|figure|table|photo|image|foto|bild|credit)\b)|"
    r"图源|图片来|供图|摄\W?$|资料图|示意图|截图|getty|reuters",
    "promotes": r"关注|扫码|二维码|长按|点击|在看|点赞|转发|分享|公众号|阅读原文|留言|订阅|星标|"
    r"加群|后台|福利|\b(?:subscribe|follow us|sign up|newsletter|click|share|"
    r"learn more|read more|get started)\b",
    "legal": r"版权|声明|转载|侵权|授权|投稿|©|\b(?:copyright|all rights|disclaimer|affiliate|licen[sc]ed)\b",
    "further": r"推荐阅读|往期|相关阅读|延伸阅读|更多|精彩|参考|近期|热文|"
    r"\b(?:related|see also|references|further reading|resources|comments?)\b",
    "ends": r"^\W*(?:the end|end|完|全文完)\W*$",
    "note": r"^\W{0,2}(?:注|提示|备注|p\.?s|(?:note|tip|warning|important|hinweis)\b)",
    "states": r"[是了不要会将在有被把让能都也就已]|\b(?:is|are|was|were|has|have|can|will|not|don.t|"
    r"should|must|"
    r"your?|we|it|to|ist|sind|wird|nicht)\b",
    "commands": r"^[\W\d]*(?:use|make|get|keep|be|start|choose|add|create|set|check|try|take|avoid|find|"
    r"build|"
    r"know|go|ask|give|learn|focus|consider|stay|plan)\b",
    "names_topic": r"(?:简介|介绍|背景|概述|前言|引言|方法|实验|结果|分析|原理|功能|特点|问题|案例|示例|"
    r"总结|结语|其[他它]|"
    r"\b(?:introduction|overview|background|examples?|features|usage|faqs?|conclusion|summary))\W*$",
    "names_field": r"^\W*(?:目录|摘要|导[读语]|参考|注释|来源|时间|地点|联系|作者简介|"
    r"(?:table of )?contents|references|"
    r"sources|notes?|parameters|returns|syntax|ingredients|pros|cons|key takeaways|address).{0,4}$",
    "mere_number": r"^\W*(?:(?:part|chapter|no|第)\W*)?(?:\d+|[一二三四五六七八九十壹贰叁肆伍陆]+|"
    r"[ivx]+|one|two|three|four)?"
    r"(?:[章节]|部分)?\W*$",
    "addresses": r"你|您|大家|\byour?\b",
    "code": r"[{};=]\s|\(\)|^\$ |</",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _CUES.items()}


def fold(text: str) -> str:
    """Text with case and width evened out. Only the ends of a long block are kept: they hold its cues."""
    ends = text if len(text) <= 240 else f"{text[:160]} {text[-80:]}"
    # Compatibility folding would turn a circled number into a bare one, which is another kind of numbering.
    ends = re.sub("^[①-⑳❶-❿]", lambda circled: f"<{unicodedata.numeric(circled[0]):.0f}>", ends)
    return unicodedata.normalize("NFKC", ends).lower().strip()


def words(folded: str) -> list[str]:
    """Words and marks. A character of a script without spaces counts as a word."""
    return _WORD.findall(folded)


def numbering(folded: str) -> tuple[str, int]:
    """The pattern of a block's leading number, and its value: ("(1)", 3) for "(3) Stir", or ("", 0)."""
    match = _NUMBER.match(folded)
    if not match:
        return "", 0
    number, after = match["number"], (match["after"] or "").strip()
    if number[0].isdigit():
        if not (match["before"] or match["after"] is not None or number[0] == "0"):
            return "", 0
        kind, value = "1" + ".1" * number.count("."), int(number.rpartition(".")[2])
    elif number in _ROMAN:
        kind, value = "i", _ROMAN.index(number) + 1
    elif number.isascii():
        kind, value = "a", ord(number[0]) - ord("a") + 1
    else:
        tens, ten, units = number.rpartition("十")
        kind, value = "一", _han(units) + (10 * (_han(tens) or 1) if ten else 0)
    return match["before"] + kind + after, value


def _han(digit: str) -> int:
    return _HAN_DIGITS.find(digit[0]) + 1 if digit else 0


def text_features(text: str, folded: str) -> dict[str, float]:
    size = max(len(folded), 1)
    cjk = sum(map(len, _CJK_RUN.findall(folded))) / size
    pattern, number = numbering(folded)
    capitals = [word[0].isupper() for word in text.split()[:20]]
    return {
        # A Chinese character says about as much as three letters.
        "length": len(text) * (1 + 2 * cjk),
        "letters": sum(map(str.isalpha, folded)),
        "cjk": cjk,
        "digits": sum(map(str.isdigit, folded)) / size,
        "capitals": sum(capitals) / max(len(capitals), 1),
        "sentences": len(re.findall(r"[。！？]|[.!?؟](?:\s|$)", text)),
        "commas": sum(map(text.count, ",，،、")),
        "spaces": folded.count(" ") / size,
        "number": number,
        "numbered": 0 if not pattern else 3 if "一" in pattern else 2 if ".1" in pattern else 1,
        "announces_last": bool(_PATTERNS["announces"].search(folded[-int(60 / (1 + 2 * cjk)) :])),
        **{name: bool(folded and pattern.search(folded)) for name, pattern in _PATTERNS.items()},
    }


def terms(folded: str) -> set[str]:
    """What a block is about: the stems of its words, and pairs of characters where there are no spaces."""
    found = {word[:6] for word in _LONG_WORD.findall(folded)}
    return found.union(*(map(add, run, run[1:]) for run in _CJK_RUN.findall(folded)))
