"""The one way out to the network: a SOCKS5 proxy that decides, by address, what a page may reach."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from annotator.capture import limits
from annotator.discourse.errors import InputError

_NAT64 = ip_network("64:ff9b::/96")
_GRANTED, _REFUSED = (bytes([5, code, 0, 1, 0, 0, 0, 0, 0, 0]) for code in (0, 2))
_CONNECT_SECONDS = 10


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        tunnelled = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        ip = tunnelled or ip
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


async def look_up(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(entry[4][0]) for entry in found]


@dataclass(frozen=True)
class Network:
    """What pages may reach: public addresses, unless it is offline."""

    offline: bool = False
    local_hosts: frozenset[str] = frozenset()
    """Hosts that may be at a private address. Only a page that is itself on one can reach them."""
    delay: float = 1.0
    """Seconds between the pages that are asked of one host."""
    resolve: Callable[[str], Awaitable[list[str]]] = look_up
    is_public: Callable[[str], bool] = is_public


class Guard:
    """The proxy of one browser context. It resolves each name once, and connects to that address."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._addresses: dict[str, asyncio.Future[list[str]]] = {}
        self._tunnels: set[asyncio.StreamWriter] = set()
        self._page_is_local = False
        self.received = 0
        self.failure = ""
        """Why the latest connection was not made."""

    async def start(self) -> str:
        """Listen on loopback, and return the proxy's URL."""
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def close(self) -> None:
        self._server.close()
        self.hang_up()

    async def admit(self, host: str) -> None:
        """Make ready for a page that was asked for at this host, or raise InputError."""
        self._page_is_local = True
        self._page_is_local = not any(map(self._network.is_public, await self._reachable(host)))

    async def arrive(self, host: str) -> None:
        """Note where the page turned out to be: one that a local host redirects to may not be local."""
        if self._page_is_local and any(map(self._network.is_public, await self._reachable(host))):
            self._page_is_local = False
            self.hang_up()

    def hang_up(self) -> None:
        """End every connection that is open."""
        for writer in list(self._tunnels):
            writer.close()

    async def _reachable(self, host: str) -> list[str]:
        if self._network.offline:
            raise InputError("a URL cannot be fetched offline")
        if host not in self._addresses:
            self._addresses[host] = asyncio.ensure_future(self._network.resolve(host))
        try:
            addresses = await asyncio.shield(self._addresses[host])
        except (OSError, UnicodeError):
            raise InputError(f"the host name {host} was not found") from None
        if public := list(filter(self._network.is_public, addresses)):
            return public
        if self._page_is_local and host in self._network.local_hosts:
            return addresses
        raise InputError(f"{host} is a private address; an operator can allow it in WEBDP_LOCAL_HOSTS")

    async def _connect(self, host: str, port: int) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        for address in await self._reachable(host):
            with suppress(OSError):
                return await asyncio.wait_for(asyncio.open_connection(address, port), _CONNECT_SECONDS)
        raise InputError(f"{host} does not answer on port {port}")

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._tunnels.add(writer)
        try:
            far_reader, far_writer = await self._connect(*await _read_target(reader, writer))
            writer.write(_GRANTED)
            await asyncio.gather(self._relay(reader, far_writer), self._relay(far_reader, writer))
        except InputError as error:
            self.failure = str(error)
            writer.write(_REFUSED)
        except (OSError, EOFError, UnicodeError, asyncio.CancelledError):
            pass  # The browser has hung up, or is being closed.
        finally:
            self._tunnels.discard(writer)
            writer.close()

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while self.received <= limits.DOWNLOAD_BYTES and (data := await reader.read(2**16)):
                self.received += len(data)
                writer.write(data)
                await writer.drain()
        finally:
            writer.close()


async def _read_target(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[str, int]:
    """The client's half of RFC 1928, with no authentication."""
    await reader.readexactly((await reader.readexactly(2))[1])
    writer.write(b"\x05\x00")
    kind = (await reader.readexactly(4))[3]
    if kind == 3:
        host = (await reader.readexactly((await reader.readexactly(1))[0])).decode()
    else:
        host = str(ip_address(await reader.readexactly(4 if kind == 1 else 16)))
    return host.lower(), int.from_bytes(await reader.readexactly(2))
