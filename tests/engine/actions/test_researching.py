"""Every connection here is to the test's own loopback server. Other addresses are only classified, never tried."""

import gzip
import socket
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.abc import AbstractResolver
from aiohttp.test_utils import TestServer
from pydantic import ValidationError

from engine.actions import WebReader, research
from engine.actions.action import Found, Toolbox
from engine.actions.hosts import Hosts, is_public
from engine.knowledge import Scope
from tasks.desk import Limits, Web

RETURNS = " ".join(f"Rule {number} is that parcels go back by post." for number in range(120))
PAGE = """<html><head><title>Warranty</title></head><body><nav><a href="/">Home</a> <a href="/x">Careers</a></nav>
<article><p>The warranty lasts two years from the day of delivery, and covers every part but the battery.</p>
<p>To make a claim, keep the receipt and write to us. We collect the device, and mend or replace it within ten days.
Damage from drops or water is not covered, though we will gladly quote for the repair.</p></article></body></html>"""
EVERYTHING = Scope(frozenset(), None)


class Shelf:
    """One article, which only an unlimited scope may see."""

    returns = SimpleNamespace(
        id="returns", article="returns", title="Returns", heading="Rules", url="https://help.test/returns", text=RETURNS
    )

    async def search(self, query, scope, limit):
        return [self.returns] if "return" in query and scope.folders is None else []

    def article(self, id, scope):
        return self.returns if id == "returns" and scope.folders is None else None


class EverythingIsLoopback(AbstractResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        return [{"hostname": host, "host": "127.0.0.1", "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}]

    async def close(self):
        pass


@pytest.fixture
async def site():
    async def answer(request):
        server.visits.append(request.url)
        match request.path:
            case "/search":
                return web.json_response({"results": server.results}) if server.results else web.Response(status=403)
            case "/go":
                raise web.HTTPFound(request.query.get("to", "/go"))
            case "/huge":
                return web.Response(
                    body=gzip.compress(b"a" * 3_000_000), content_type="text/html", headers={"Content-Encoding": "gzip"}
                )
            case "/manual.pdf":
                return web.Response(body=b"%PDF", content_type="application/pdf")
            case "/warranty":
                return web.Response(text=PAGE, content_type="text/html")
            case "/odd":
                return web.Response(body=b"hello", headers={"Content-Type": "text/plain; charset=nonsense"})
        raise web.HTTPNotFound

    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    async with TestServer(app, host="127.0.0.1") as server:
        server.visits, server.results = [], []
        server.at = lambda host, path: f"http://{host}:{server.port}{path}"
        yield server


@pytest.fixture
async def tools():
    readers = []

    def tools(scope=EVERYTHING, **settings):
        readers.append(WebReader(Web(**settings), EverythingIsLoopback()))
        return Toolbox(research(Shelf(), scope, readers[-1]), Limits())

    yield tools
    for reader in readers:
        await reader.close()


async def read(toolbox, url, **more):
    return await toolbox.run("read_page", {"url": url, **more})


async def test_search_lists_articles_and_the_web_and_every_source_is_shown(site, tools):
    site.results = [{"url": f"https://web.test/{n}", "title": f"Hit {n}", "content": "words " * 500} for n in range(20)]
    toolbox = tools(search=site.at("127.0.0.1", "/"))
    result = await toolbox.run("search", {"query": "!!returns & more", "max_results": 50})
    assert site.visits[0].query["q"] == "returns & more"
    assert result.sources[0] == Found("returns", "Returns", "https://help.test/returns")
    assert len(toolbox.found) == 8
    assert all(f"[{source.id}] {source.title}" in result.content for source in result.sources)


async def test_articles_are_still_found_when_the_search_service_fails(site, tools):
    result = await tools(search=site.at("127.0.0.1", "")).run("search", {"query": "returns"})
    assert [source.id for source in result.sources] == ["returns"]
    assert "Rules: Rule 0 is" in result.content
    assert result.content.endswith("only articles were searched.")


async def test_a_long_article_is_read_page_by_page_with_nothing_lost(tools):
    toolbox = tools()
    *pages, beyond = [await read(toolbox, "returns", page=number) for number in (1, 2, 3, 4)]
    assert pages[0].content.startswith("Returns (page 1 of 3)")
    assert "".join(page.content.split("\n", 1)[1] for page in pages) == RETURNS
    assert beyond.status == "error"


async def test_an_article_out_of_scope_reads_like_one_that_does_not_exist(tools):
    result = await read(tools(Scope(frozenset(), ("public",))), "returns")
    assert (result.sources, result.content) == ((), 'There is no article "returns". Use an id that a search returned.')


async def test_a_page_is_read_as_its_main_text(site, tools):
    url = site.at("docs.test", "/go?to=/warranty")
    result = await read(tools(hosts=["docs.test", "127.0.0.1"]), url)
    assert result.sources == (Found(url, "Warranty", url),)
    assert "two years" in result.content
    assert "Careers" not in result.content


async def test_a_link_may_be_read_once_a_search_returned_it_but_not_its_neighbours(site, tools):
    link = site.at("blog.test", "/go?to=/warranty")
    site.results = [{"url": link}]
    toolbox = tools(search=site.at("127.0.0.1", ""), hosts=["127.0.0.1"])
    assert (await read(toolbox, link)).status == "refused"
    await toolbox.run("search", {"query": "warranty"})
    assert (await read(toolbox, link)).status == "ok"
    assert (await read(toolbox, link + "&leak=1")).status == "refused"


@pytest.mark.parametrize("host", ["docs.test", "blog.test", "127.0.0.1"])
async def test_a_private_address_is_refused_unless_the_desk_names_it(site, tools, host):
    site.results = [{"url": site.at(host, "/warranty")}]
    toolbox = tools(search=site.at("127.0.0.1", ""), hosts=["docs.test"])
    await toolbox.run("search", {"query": "warranty"})
    result = await read(toolbox, site.at(host, "/warranty"))
    assert (result.status, [visit.path for visit in site.visits]) == ("refused", ["/search"])
    assert "private network" in result.content


@pytest.mark.parametrize("host", ["other.test", "docs.test.other.test", "docs.test@other.test", "me:pw@docs.test"])
async def test_another_host_is_refused_directly_and_by_redirect(site, tools, host):
    toolbox, url = tools(hosts=["docs.test", "127.0.0.1"]), site.at(host, "/warranty")
    assert (await read(toolbox, url)).status == "refused"
    assert (await read(toolbox, site.at("docs.test", f"/go?to={url}"))).status == "refused"
    assert [visit.path for visit in site.visits] == ["/go"]


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("/huge", "2 MB"),
        ("/manual.pdf", "not a web page"),
        ("/go", "redirects"),
        ("/gone", "404"),
        ("/odd", "not a web"),
    ],
)
async def test_a_page_that_cannot_be_read_says_why(site, tools, path, said):
    result = await read(tools(hosts=["127.0.0.1"]), site.at("127.0.0.1", path))
    assert result.status != "ok"
    assert said in result.content


def test_addresses_are_classified():
    private = [
        "10.1.2.3",
        "172.16.0.1",
        "192.168.0.9",
        "127.0.0.2",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
    ]
    private += ["::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1"]
    private += ["::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"]
    public = ["93.184.215.14", "2606:2800:21f::1", "::ffff:93.184.215.14"]
    assert [address for address in private + public if is_public(address)] == public


def test_hosts_are_names_patterns_networks_and_ports():
    hosts = Hosts(["*.Shop.test", "wiki.test:8443", "10.2.0.0/16", "localhost:81"])
    names = [("help.shop.test", 443), ("wiki.test", 8443), ("badshop.test", 443), ("wiki.test", 22)]
    assert [hosts.allow(*name) for name in names] == [True, True, False, False]
    addresses = [("10.2.3.4", 80), ("::1", 81), ("10.3.0.1", 80), ("127.0.0.1", 82)]
    assert [hosts.allow_address(*address) for address in addresses] == [True, True, False, False]


@pytest.mark.parametrize("settings", [{"hosts": ["https://docs.test/help"]}, {"search": "search.test"}])
def test_a_mistyped_web_setting_is_an_error(settings):
    with pytest.raises(ValidationError):
        Web(**settings)
