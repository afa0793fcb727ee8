connections:
  shop: {url: "${SHOP_URL}", auth: {bearer: "${SHOP_TOKEN}"}, timeout: 10 seconds}
calls:
  get_order: {connection: shop, get: "/orders/{{ id }}"}
  refund:
    connection: shop
    post: "/orders/{{ order }}/refunds"
    json: {amount_cents: "{{ amount | cents }}"}
    idempotency: {header: Idempotency-Key, valid_for: 24 hours}
  ticket: # no idempotency key
    connection: shop
    post: /tickets
    json: {subject: "{{ request.title }}", order: "{{ order }}", body: "{{ request.transcript }}"}
