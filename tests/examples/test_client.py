import doctest
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle, islice
from threading import Barrier

from examples.client import Client, Offline, main
from tests.support import CHECKOUT
from tests.support.arctic import NORD
from tests.support.proxy import CUTS, BadWifi
from tests.support.remote import Campaign


def test_the_guides_examples(live):
    given = {"SERVER": live.url, "CODE": Campaign(live.http).start().seats[NORD]["join_code"]}
    failed, tried = doctest.testfile(
        str(CHECKOUT / "docs" / "clients.md"), False, globs=given, encoding="utf-8"
    )
    assert (failed, tried > 15) == (0, True)


def until_it_works(attempt):
    for _ in range(500):
        try:
            return attempt()
        except Offline:
            continue
    raise AssertionError("the wifi never let it through")


def test_twenty_phones_play_an_hour_on_bad_wifi(deployment, tmp_path):
    campaign = Campaign(deployment.start().http).start()
    seats = list(islice(cycle(campaign.view()["battlegroups"]), 20))
    with closing(BadWifi(deployment.port, seed=1)) as wifi:
        joined = Barrier(20, lambda: setattr(wifi, "chance", 0.2), timeout=120)
        played = Barrier(20, campaign.bell, timeout=120)

        def play(number, seat):
            file = str(tmp_path / f"{number}.db")
            Client(file).join(wifi.url, campaign.seats[seat]["join_code"])
            joined.wait()
            taps = [Client(file).tap("report_combat", {"battlegroup": seat, "hour": 1})]
            phone = Client(file)  # As after a restart of the app.
            for _ in range(5):
                taps += [phone.tap("roll_command", {"battlegroup": seat}) for _ in range(2)]
                until_it_works(phone.flush)
            played.wait()
            state = until_it_works(phone.state)
            kept = phone.store.execute
            until_it_works(lambda: next(event for event in phone.follow() if event["seq"] == state["seq"]))
            return taps, state, kept("SELECT seq, hash FROM events").fetchall()

        with ThreadPoolExecutor(20) as pool:
            results = list(pool.map(play, range(20), seats))
    log = campaign.events()
    applied = [event["action"] for event in log if event["seat"] in seats and event["input"]]
    assert sorted(applied) == sorted(tap for taps, *_ in results for tap in taps)
    for seat, (taps, state, events) in zip(seats, results, strict=True):
        assert [action for action in applied if action in taps] == taps
        assert (state["game"], events) == (campaign.view(seat), [(each["seq"], each["hash"]) for each in log])
    assert wifi.cuts.keys() == set(CUTS)


def test_a_tap_waits_in_the_outbox_while_the_server_is_away(laptop, tmp_path, capsys):
    campaign, file = Campaign(laptop.start().http), str(tmp_path / "phone.db")
    main(file, "join", laptop.url, campaign.seats[NORD]["join_code"])
    laptop.kill()
    main(file, "act", "lose_co", f'{{"battlegroup": "{NORD}"}}')
    laptop.start()
    main(file, "act", "replace_co", f'{{"battlegroup": "{NORD}"}}')
    assert capsys.readouterr().out.split("\n") == ["waiting in the outbox", "accepted ", "accepted ", ""]


def test_what_a_restore_lost_is_handed_in(laptop, tmp_path):
    campaign, phone = Campaign(laptop.start().http), Client(str(tmp_path / "phone.db"))
    phone.join(laptop.url, campaign.seats[NORD]["join_code"])
    shutil.copytree(tmp_path / "data", tmp_path / "earlier")
    phone.tap("report_losses", {"battlegroup": NORD, "vehicles": 2})
    phone.flush()
    laptop.kill()
    laptop.start("--data", str(tmp_path / "earlier"))
    assert campaign.state()["seq"] == 1
    until_it_works(phone.state)
    campaign.act("umpire", "recover_lost")
    assert campaign.view()["battlegroups"][NORD]["losses"]["vehicles"] == 2
