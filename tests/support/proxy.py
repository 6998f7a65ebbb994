"""A loopback proxy that behaves like a hall's wifi."""

import socket
import time
from collections import Counter
from contextlib import suppress
from random import Random
from threading import Thread

CUTS = ("before", "during", "after", "midway")


class BadWifi:
    """Cuts a request before it arrives, just after it has, once it is answered, or inside the answer."""

    def __init__(self, port, seed):
        self.port, self.random, self.cuts = port, Random(seed), Counter()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.chance = 0
        Thread(target=self._accept, daemon=True).start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                phone, server = self.listener.accept()[0], socket.create_connection(("127.0.0.1", self.port))
                Thread(target=self._pass, args=(phone, server, CUTS[:2]), daemon=True).start()
                Thread(target=self._pass, args=(server, phone, CUTS[2:]), daemon=True).start()

    def _pass(self, source, sink, cuts):
        with suppress(OSError):
            while data := source.recv(65536):
                cut = self.random.choice(cuts) if self.random.random() < self.chance else None
                sink.sendall(data[: {"before": -1, "after": 0, "midway": len(data) // 2}.get(cut)])
                if cut:
                    self.cuts[cut] += 1
                    time.sleep(0.005)
                    break
        for end in (source, sink):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        source.close()
