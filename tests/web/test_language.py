import re

import pytest
from playwright.sync_api import expect
from support.trees import story, write

from annotator.campaign import people, projects
from annotator.web import extraction, language

CHINESE = "zh-Hans"


def placeholders(text):
    return sorted(re.findall(r"\{.*?\}|\[.*?\]", text))


@pytest.fixture
def in_chinese(person):
    def sign_in(name):
        someone = person(name)
        someone.client.get(f"/language?to={CHINESE}")
        return someone

    return sign_in


def test_every_string_is_translated_with_the_same_placeholders():
    known = language.translations(CHINESE)
    for message in filter(lambda message: message.id, extraction.extract()):
        key, english = message.id if message.pluralizable else (message.id, message.id)
        is_in_script = any(file.endswith(".js") for file, _ in message.locations)
        chinese = (known.for_scripts if is_in_script else known.everything).get(key)
        assert chinese, f"Run `make strings`, and translate “{key}”."
        assert placeholders(chinese) == placeholders(english), key


@pytest.mark.parametrize(
    ("asked", "given"),
    [("", "en"), ("zh-CN,en;q=0.5", CHINESE), ("fr,zh;q=0.4,en-GB;q=0.8", "en"), ("fr,zh;q=0", "en")],
)
def test_the_language_is_the_browsers_until_another_is_chosen(app, asked, given):
    client = app.test_client()

    def shown():
        return re.search(
            r'<html lang="(.*?)"', client.get("/sign-in", headers={"Accept-Language": asked}).text
        )[1]

    assert client.get("/language?to=unknown&next=//example.org").location == "/"
    assert shown() == given
    for chosen in language.LANGUAGES:
        assert client.get(f"/language?to={chosen}&next=/sign-in").location == "/sign-in"
        assert shown() == chosen


def test_only_the_chinese_editor_loads_a_catalogue_and_browsers_keep_it(person, in_chinese):
    assert "/strings/" not in person("Bo").send("GET", "/projects/1/pages/1").text
    bo = in_chinese("Bo")
    url = re.search(r'src="(/strings/.*?)"', bo.send("GET", "/projects/1/pages/1").text)[1]
    assert "immutable" in bo.send("GET", url).headers["Cache-Control"]


def test_refusals_from_the_services_and_the_rules_are_translated(in_chinese):
    lee = in_chinese("Lee")
    for path, form, said in (
        ("settings", {"name": " "}, "名称须为 1 到 80 个字符。"),
        ("settings", {"name": "Other"}, "已有名为“Other”的项目。"),
        ("people/link", {"name": "{n}<b>"}, "没有名为“{n}&lt;b&gt;”的用户。"),
        ("export", {"choice": "of:Bo"}, "Bo 还没有提交任何网页。"),
        ("pages/1/gold", {"author": "99"}, "该成员尚未提交本网页。"),
    ):
        assert said in lee.send("POST", f"/projects/1/{path}", data=form).text
    draft = {"base": None, "token": "a" * 16, "submit": True, "blocks": [{"id": 1, "content": {"text": "a"}}]}
    refused = lee.send("PUT", "/api/projects/1/pages/1/work", json=draft)
    assert "块 0：尚未确定父块。" in refused.json["error"]["message"]


def test_peoples_text_stays_text_inside_a_translation(in_chinese, webdp, tmp_path):
    name = "<img src=x>{name}"
    webdp("import", write(tmp_path / "bridge.tsv", story("List")), "--as", name, "--project", "My project")
    lee = in_chinese("Lee")
    screens = [lee.send("GET", f"/projects/1/{path}") for path in ("", "agreement", "data")]
    screens += [
        lee.send("POST", f"/projects/1/{path}", data={"name": name}, follow_redirects=True)
        for path in ("people/link", "people/remove")
    ]
    for screen in screens:
        assert "&lt;img src=x&gt;{name}" in screen.text
        assert "<img src=x" not in screen.text


def test_an_annotator_switches_to_chinese_and_labels_a_block(app, workspace, serve, new_tab):
    with workspace.write() as session:
        token = people.new_link(session, projects.enrol(session, 1, "Ann"), signs_in=True)
    tab, origin = new_tab(), serve().origin
    tab.goto(f"{origin}/join/{token}?next=/projects/1/pages/1")
    tab.get_by_role("button", name="Keys and relations").click()
    tab.get_by_role("link", name="中文").click()
    expect(tab.locator("html")).to_have_attribute("lang", CHINESE)
    row = tab.get_by_role("tree", name="块").get_by_role("treeitem").nth(1)
    row.click()
    tab.keyboard.press("Digit6")
    expect(row).to_contain_text("Caption")
    expect(tab.locator("#meaning-definition")).to_contain_text("说明：")
    expect(tab.locator("#save-state")).to_contain_text("已保存")

    tab.get_by_role("link", name="My project").click()
    tab.get_by_role("button", name="退出登录").click()
    tab.get_by_role("link", name="English").click()
    expect(tab.get_by_role("heading", name="Sign in")).to_be_visible()
