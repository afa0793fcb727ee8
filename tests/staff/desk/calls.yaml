connections:
  shop: {url: "${SHOP_URL}", auth: {bearer: "${SHOP_TOKEN}"}}
calls:
  get_order: {connection: shop, get: "/orders/{{ id }}"}
  refund:
    connection: shop
    post: "/orders/{{ order }}/refunds"
    json: {amount_cents: "{{ amount | cents }}"}
    idempotency: {header: Idempotency-Key, valid_for: 24 hours}
  create_ticket:
    connection: shop
    post: /tickets
    json: {subject: "{{ request.title }}", body: "{{ request.summary }}"}
  end_membership:
    connection: shop
    post: /tickets
    json: {subject: End membership, account: "{{ user.account }}"}
