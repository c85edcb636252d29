"""A TCP proxy on loopback, which can add a round trip's delay, and lose or refuse HTTP requests."""

import asyncio
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

PASS, LOSE_ANSWER, DROP = "pass", "lose answer", "drop"


class Proxy:
    """`fate(data)` is asked at the start of each HTTP request. It gives PASS, LOSE_ANSWER, DROP or an error status."""

    def __init__(self, target, round_trip=0.0):
        self._target = target if isinstance(target, int) else urlsplit(target).port
        self._delay, self.fate = round_trip / 2, lambda data: PASS
        self.requests = self.lost = 0
        self._loop = asyncio.new_event_loop()

    def __enter__(self):
        self._server = self._loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def lose_answers(self, start, times):
        left = iter(range(times))
        self.fate = lambda data: LOSE_ANSWER if data.startswith(start) and next(left, None) is not None else PASS

    async def _close(self):
        self._server.close()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _serve(self, from_client, to_client):
        fate = PASS

        def on_request(data):
            nonlocal fate
            if data.startswith((b"GET /", b"PUT /", b"POST /", b"PATCH /", b"DELETE /", b"HEAD /")):
                self.requests += 1
                fate = self.fate(data)
                if isinstance(fate, int):
                    to_client.write(b"HTTP/1.1 %d Busy\r\nContent-Length: 0\r\nConnection: close\r\n\r\n" % fate)
            return fate in (PASS, LOSE_ANSWER)

        def on_answer(data):
            self.lost += fate == LOSE_ANSWER
            return fate != LOSE_ANSWER

        with suppress(OSError, asyncio.CancelledError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target)
            await asyncio.gather(
                self._pump(from_client, to_server, on_request), self._pump(from_server, to_client, on_answer)
            )
        to_client.close()

    async def _pump(self, reader, writer, passes):
        """Chunks are delayed side by side, as on a long wire: the delay costs no bandwidth."""
        wire = asyncio.Queue(256)

        async def arrive():
            while chunk := await wire.get():
                await asyncio.sleep(chunk[0] - time.monotonic())
                if writer.is_closing():
                    continue
                with suppress(OSError):
                    writer.write(chunk[1])
                    await writer.drain()
            writer.close()

        arriving = asyncio.create_task(arrive())
        with suppress(OSError):
            while (data := await reader.read(1 << 18)) and passes(data):
                await wire.put((time.monotonic() + self._delay, data))
        await wire.put(None)
        await arriving
