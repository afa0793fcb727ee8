"""A shop's backend: orders, refunds that honour idempotency keys, and tickets that do not.

async with Shop() as shop:                 # give the desk `shop.environ`
    shop.add_order("A-1001", customer="telegram:42")
    shop.fail("drop", after_work=True)     # see Backend.fail
"""

from decimal import Decimal

from aiohttp import web

from tests.fakes.backend import Backend, answer, require


class Shop(Backend):
    token = "shop-secret-token"

    def __init__(self):
        super().__init__()
        self.orders = {}
        self.refunds = []  # those really made; `writes` has every attempt
        self.tickets = []
        self.keys = {}  # clear it to let the idempotency keys expire

    @property
    def environ(self):
        return {"SHOP_URL": self.url, "SHOP_TOKEN": self.token}

    def add_order(self, id, customer, *, refundable="49.90", refunded="0", **rest):
        order = {"id": id, "customer": customer, "status": "delivered", "delivered_on": "2027-03-05"}
        self.orders[id] = order | {"refundable": Decimal(refundable), "refunded": Decimal(refunded)} | rest
        return self.orders[id]

    def routes(self):
        return [
            web.get("/orders/{id}", self._get_order),
            web.post("/orders/{id}/refunds", self._refund),
            web.post("/tickets", self._file_ticket),
        ]

    def _authorise(self, request):
        require(request.headers.get("Authorization") == f"Bearer {self.token}", "bad token", web.HTTPUnauthorized)

    def _order(self, request):
        self._authorise(request)
        require(request.match_info["id"] in self.orders, "no such order", web.HTTPNotFound)
        return self.orders[request.match_info["id"]]

    async def _get_order(self, request):
        return answer(self._order(request))

    async def _refund(self, request):
        order, body = self._order(request), await request.json()
        key, sent = request.headers.get("Idempotency-Key"), (request.path, await request.read())
        if key in self.keys:
            first_sent, first_answer = self.keys[key]
            require(sent == first_sent, "this key was used for another request", web.HTTPBadRequest)
            return answer(first_answer, 201)

        cents = body.get("amount_cents")
        require(type(cents) is int and cents > 0, "amount_cents must be a whole number above zero")
        amount = Decimal(cents).scaleb(-2)
        require(amount <= order["refundable"], "more than is refundable")
        order["refundable"] -= amount
        order["refunded"] += amount
        made = {"id": f"R-{501 + len(self.refunds)}"}
        self.refunds.append(made | {"order": order["id"]} | body)
        if key:
            self.keys[key] = (sent, made)
        return answer(made, 201)

    async def _file_ticket(self, request):
        self._authorise(request)
        body = await request.json()
        require(body.get("subject"), "a ticket needs a subject")
        made = {"id": f"T-{701 + len(self.tickets)}"}
        self.tickets.append(made | body)
        return answer(made, 201)
