# What tasks may ask of other systems. Here each call is a function in backend.py.
# A real shop's API needs no Python:
#
#   connections:
#     shop: {url: "${SHOP_URL}", auth: {bearer: "${SHOP_TOKEN}"}}     # ${NAME} comes from .env
#   calls:
#     get_order: {connection: shop, get: "/orders/{{ id }}"}
#
# Any call but a `get` or a `reads_only` one is a write, and is made only after the customer confirms.
calls:
  get_order:
    python: backend:get_order
    reads_only: true

  create_refund:
    python: backend:create_refund
    idempotency: {argument: key, valid_for: 24 hours}    # the same key twice makes one refund, so a retry is safe

  change_address:
    python: backend:change_address
    repeatable: true             # doing it twice does no harm

  cancel_order:
    python: backend:cancel_order
    repeatable: true

  report_damage:
    python: backend:report_damage
    idempotency: {argument: key, valid_for: 24 hours}
