from playwright.sync_api import expect

from graphsvc.doors.console.tickets import sign_in_link
from tests.harness import ADMIN_KEY


def test_the_link_signs_the_owner_in_once(tab, url):
    page, link = tab.page, sign_in_link(url, ADMIN_KEY)
    assert ADMIN_KEY not in link
    # The owner sees every test's groups, and listing them all is no part of this test.
    page.route("**/v1/episodes*", lambda route: route.abort())
    page.goto(link)
    expect(page.get_by_title("Signed in as")).to_have_text("owner")
    assert "ticket" not in page.url

    tab.button("Sign out").click()
    expect(tab.field("API key")).to_be_visible()
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("That link was used")


def test_a_pasted_key_opens_the_linked_view_until_it_is_revoked(tab, url, admin, user, group):
    page = tab.page
    page.goto(f"{url}/#/groups")
    tab.enter("API key", "gsk_wrong")
    expect(page.get_by_role("alert")).to_be_visible()
    tab.enter("API key", f" {user.key} ")
    expect(page.get_by_title("Signed in as")).to_have_text(user.principal)
    groups = page.get_by_role("navigation", name="Groups")
    expect(groups).to_contain_text("personal")
    expect(groups).not_to_contain_text(group.id)
    assert user.key not in page.evaluate("JSON.stringify([localStorage, document.cookie, location.href])")

    tab.go("graph", group=group.id)
    expect(page.get_by_role("alert")).to_contain_text("No such group")
    with page.expect_response(lambda response: response.status == 404):
        tab.button("Try again").click()

    admin.delete(f"/v1/keys/{user.key_id}").raise_for_status()
    # The page may notice by itself, so no button is sure to be there.
    page.evaluate("location.hash = '#/groups'")
    expect(tab.field("API key")).to_be_visible()
