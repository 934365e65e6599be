"""Getting people signed in, through the browser."""


def set_up(tab, server):
    tab.goto(server.link)
    tab.get_by_label("Your name").fill("Lee")
    tab.get_by_label("Password").fill("the lead's password")
    tab.get_by_role("button", name="Start").click()
    return tab


def invite(lead, tab, name, role="Annotator"):
    lead.get_by_role("link", name="People").click()
    lead.get_by_label("Name").fill(name)
    lead.get_by_label("Role").select_option(label=role)
    lead.get_by_role("button", name="Invite").click()
    tab.goto(lead.locator("#link").input_value())
    tab.get_by_label("Password").fill(f"{name}'s password")
    tab.get_by_role("button", name="Save and sign in").click()
    return tab
