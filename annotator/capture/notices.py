"""Telling a notice from an article: an error, a check for robots, a sign-in, or word of a deletion."""

import re

from annotator.capture.answers import SAVE_IT

# In bytes of UTF-8, which weighs a Chinese character about as much as it says.
_LONGEST_NOTICE = 900
_LONGEST_LINE = 260

_NOTICES = {
    f"a verification screen: {SAVE_IT}": r"""
        just\ a\ moment | checking\ (if\ )?(your\ browser|the\ site\ connection) | attention\ required!
        | (verify|verifying|confirm|prove)\ (that\ )?you(\ are|'re|’re)\ (a\ )?(human|not\ a\ (ro)?bot)
        | are\ you\ a\ (ro)?bot | not\ a\ robot | unusual\ traffic | access\ denied | you\ have\ been\ blocked
        | (complete|solve)\ the\ (captcha|security\ check|verification) | security\ verification
        | enable\ (javascript|js)\ (and|to)
        | 环境异常 | 完成验证 | 安全验证 | 人机验证 | 访问过于频繁 | 输入验证码
        | 请在微信客户端打开 | ロボットではありません | kein\ roboter | لست\ (برنامج\ )?روبوت""",
    f"a sign-in screen: {SAVE_IT}": r"""
        (sign|log)[\ -]?in\ (is\ )?(to\ (continue|view|read|see|access|your\ account)|required)
        | (please|must|need\ to)\ (be\ )?(sign|log)(ged|ed)?[\ -]?in(?!.*(comment|reply|post))
        | forgot(ten)?\ (your\ )?password
        | 请先?登录 | 登录后(查看|阅读|继续|可见) | 忘记密码 | ログインしてください | passwort\ vergessen""",
    "an error page or a notice that the article is gone": r"""
        ^(error\ )?(404|410|500|502|503)(\ error)?\s*($|[-–—:|·.!]|not\ found|page) | ^not\ found$
        | (page|article|post|content|file|story)\ (you\b.{0,40})?(was\ |is\ )?not\ (found|available)
        | (page|article|post|content|story)\b.{0,40}(does\ ?n.?t\ exist|no\ longer\ (exists|available)
            | (can|could)\ ?n.?t\ be\ found | (has\ been|was)\ (deleted|removed|taken\ down))
        | (can|could)\ ?n.?t\ find\ (that|the|this)\ page | internal\ server\ error | service\ unavailable
        | 已被(发布者|作者)?删除 | 因违规无法查看 | (页面|网页|文章|内容)(不存在|未找到|已删除|无法查看)
        | 链接已过期 | (帐|账)号已(被屏蔽|注销|迁移) | ^参数错误 | ページが見つかりません
        | seite\ (wurde\ )?nicht\ gefunden
        | page\ (introuvable|non\ trouvée) | página\ no\ encontrada | страница\ не\ найдена
        | الصفحة\ غير\ موجودة""",
}
_PATTERNS = {kind: re.compile(pattern, re.IGNORECASE | re.VERBOSE) for kind, pattern in _NOTICES.items()}


def notice_in(title: str, main_lines: list[str], all_lines: list[str]) -> str | None:
    """What kind of notice a page is, if it has little to say and that little is the wording of one."""
    if _size(main_lines) > _LONGEST_NOTICE:
        return None
    lines = [title, *(all_lines if _size(all_lines) <= _LONGEST_NOTICE else main_lines)]
    for kind, pattern in _PATTERNS.items():
        if line := next(
            (line for line in lines if _size([line]) <= _LONGEST_LINE and pattern.search(line)), None
        ):
            return f"it says “{line[:60]}”, so it looks like {kind}"
    return None


def _size(lines: list[str]) -> int:
    return sum(len(line.encode()) for line in lines)
