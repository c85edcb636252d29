import threading
from concurrent.futures import ThreadPoolExecutor

from inboxos.once import once


class Service:
    def __init__(self, connect):
        self.connect = connect

    @once
    def connection(self):
        return self.connect()


def test_threads_that_ask_together_get_one_value():
    second_call = threading.Barrier(2)

    def connect():
        try:
            second_call.wait(0.2)
        except threading.BrokenBarrierError:
            return object()
        raise AssertionError("It connected twice.")

    service = Service(connect)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: service.connection, range(2))
    assert first is second


def test_one_object_does_not_wait_for_another():
    both = threading.Barrier(2, timeout=10)
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(lambda _: Service(both.wait).connection, range(2))) == {0, 1}
