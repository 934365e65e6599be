"""The API does all that the browser does, for the same people, and says so."""

from annotator.web.access import who_may_use

# Each browser route, and the calls that do what it does.
COUNTERPARTS = {
    "projects.home": "api.projects.index",
    "projects.create": "api.projects.create",
    "projects.settings": "api.projects.settings api.projects.change",
    "projects.team": "api.people.index api.people.invite",
    "projects.password_link": "api.people.password_link",
    "projects.dismiss": "api.people.dismiss",
    "guideline.read": "api.guideline.read api.guideline.schema",
    "guideline.edit": "api.guideline.write",
    "guideline.label": "api.guideline.use",
    "guideline.save_label": "api.guideline.add_label api.guideline.change_label",
    "guideline.remove_label": "api.guideline.remove_label",
    "pages.index": "api.pages.index",
    "pages.add": "api.jobs.add_urls api.jobs.upload",
    "pages.change": "api.pages.change",
    "pages.remove": "api.pages.change",
    "pages.restore": "api.pages.change",
    "pages.activity": "api.jobs.index",
    "pages.change_jobs": "api.jobs.change",
    "queue.next_page": "api.assigning.next_page",
    "queue.reopen": "api.assigning.reopen",
    "queue.retry": "api.practice.begin_round",
    "plan.index": "api.assigning.index",
    "plan.preview": "api.assigning.preview",
    "plan.hand_out": "api.assigning.hand_out",
    "plan.reassign": "api.assigning.reassign",
    "practice.index": "api.practice.read api.practice.results",
    "practice.change": "api.practice.change",
    "practice.let_pass": "api.practice.let_pass",
    "practice.change_checks": "api.practice.change_checks",
    "practice.marked": "api.practice.marked",
    "splits.index": "api.assigning.review_splits",
    "splits.draw": "api.assigning.draw_splits",
    "progress.index": "api.assigning.read_progress",
    "editor.show": "api.pages.read work.load work.save",
    "editor.snapshot": "api.pages.snapshot",
    "editor.asset": "api.pages.asset",
    "agreement.report": "api.agreement.report api.agreement.pages",
    "agreement.disagreements": "api.agreement.disagreements",
    "agreement.download": "api.agreement.download",
    "agreement.parse": "api.agreement.parse",
    "statistics.index": "api.corpus.measure",
    "statistics.download": "api.corpus.download",
    "search.index": "api.corpus.search",
    "adjudication.index": "api.adjudication.index",
    "adjudication.next_page": "api.adjudication.next_page",
    "adjudication.settle": "adjudication.gold.load adjudication.gold.save",
    "adjudication.view": "api.adjudication.submission",
    "adjudication.compare": "api.adjudication.submissions api.adjudication.compare",
    "adjudication.make_gold": "api.adjudication.make_gold",
    "adjudication.remove_gold": "api.adjudication.remove_gold",
    "adjudication.give_back": "api.adjudication.give_back",
    "data.index": "api.exchange.preview",
    "data.export": "api.exchange.export",
    "data.archive": "api.exchange.archive",
    "data.personal": "api.corpus.personal",
    "data.upload": "api.exchange.upload",
    "data.load_archive": "api.exchange.load_archive",
    "releases.index": "api.releases.index",
    "releases.create": "api.releases.create",
    "releases.download": "api.releases.download",
    "releases.remove": "api.releases.remove",
    "parsers.index": "api.parsers.index",
    "parsers.train": "api.parsers.train",
    "parsers.upload": "api.parsers.upload",
    "parsers.use": "api.parsers.use",
    "parsers.discard": "api.parsers.discard",
    "parsers.configure": "api.projects.change",
    "parsers.download": "api.parsers.download",
}
# Ways in, how screens look, and an annotator's feedback.
BROWSER_ONLY = ("accounts.", "api.tokens.", "language.", "static", "editor_script", "health.", "editor.tour")
BROWSER_ONLY += ("adjudication.hide_names", "queue.feedback")


def test_every_screen_has_calls_that_are_open_to_the_same_people(app):
    screens = {rule.endpoint for rule in app.url_map.iter_rules() if not rule.rule.startswith("/api/")}
    calls = app.view_functions.keys() - screens
    assert {name for name in screens if not name.startswith(BROWSER_ONLY)} == COUNTERPARTS.keys()
    for screen, named in COUNTERPARTS.items():
        assert set(named.split()) <= calls
        assert {who_may_use(name) for name in named.split()} == {who_may_use(screen)}, screen


def test_every_call_is_in_the_document_and_on_the_reference_page(app):
    client = app.test_client()
    paths, page = client.get("/api/openapi.json").json["paths"], client.get("/api/").text
    described = [call for methods in paths.values() for call in methods.values()]
    served = {rule.endpoint for rule in app.url_map.iter_rules() if rule.rule.startswith("/api/")}
    served -= {"api.reference.page", "api.reference.document"}
    assert {"_".join(name.split(".")[-2:]) for name in served} <= {call["operationId"] for call in described}
    assert all(call["summary"] and f'id="{call["operationId"]}"' in page for call in described)
    assert "//" not in page
