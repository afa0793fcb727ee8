"""Which hosts a model may read pages from, and which addresses may be connected to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

_NAT64 = IPv6Network("64:ff9b::/96")


def is_public(address: str) -> bool:
    ip = _unwrapped(address)
    site_local = isinstance(ip, IPv6Address) and ip.is_site_local
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or site_local)


class Hosts:
    """A desk's `web.hosts`: names, `*.` patterns and addresses, each with a port or not, and networks."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._entries = [_entry(text) for text in entries]

    def allow(self, host: str, port: int) -> bool:
        host = host.lower().rstrip(".")
        return any(entry.port in (None, port) and entry.is_for(host) for entry in self._entries)

    def allow_address(self, address: str, port: int) -> bool:
        """A private address must itself be listed: whoever controls an allowed name can point it anywhere."""
        ip = _unwrapped(address)
        return is_public(address) or self.allow(str(ip), port) or (ip.is_loopback and self.allow("localhost", port))


@dataclass(frozen=True, slots=True)
class _Entry:
    hosts: str | IPv4Network | IPv6Network
    port: int | None

    def is_for(self, host: str) -> bool:
        if isinstance(self.hosts, str):
            return host.endswith(self.hosts[1:]) if self.hosts.startswith("*.") else host == self.hosts
        try:
            return ip_address(host) in self.hosts
        except ValueError:
            return False


def _entry(text: str) -> _Entry:
    if network := _network(text):
        return _Entry(network, None)
    name, _, port = text.rpartition(":") if re.search(r":\d+$", text) else (text, "", "")
    name = name.strip("[]").rstrip(".").lower()
    return _Entry(_network(name) or name, int(port) if port else None)


def _network(text: str) -> IPv4Network | IPv6Network | None:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        return None


def _unwrapped(address: str) -> IPv4Address | IPv6Address:
    """IPv6 has several ways to spell an IPv4 address."""
    ip = ip_address(address)
    if isinstance(ip, IPv4Address):
        return ip
    return IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
