from concurrent.futures import ThreadPoolExecutor
from threading import Event

from campaigns import giving_way as turns
from campaigns.giving_way import giving_way, paced, right_of_way


def long_read():
    with giving_way():
        return list(paced(range(3)))


def test_long_work_stands_still_until_the_action_is_written(monkeypatch):
    waiting, wait = Event(), turns._changed.wait
    monkeypatch.setattr(turns, "LONGEST_WAIT_SECONDS", 60)
    monkeypatch.setattr(turns._changed, "wait", lambda seconds: (waiting.set(), wait(seconds))[1])
    with ThreadPoolExecutor(1) as pool:
        with right_of_way():
            read = pool.submit(long_read)
            assert waiting.wait(30)
            assert not read.done()
        assert read.result(30) == [0, 1, 2]


def test_it_ends_although_the_actions_never_do():
    with ThreadPoolExecutor(1) as pool, right_of_way():
        assert pool.submit(long_read).result(30) == [0, 1, 2]
