id: swap-order
title: Swap an ordered monitor
risk: high
today: 2025-09-22
request: >-
  I ordered a 24-inch monitor by mistake. Please cancel that order, and keep my others. Order one 27-inch monitor in
  its place, to the office, by express delivery.
service: shop
actions: [list_orders, cancel_order, search_products, view_product, add_to_basket, remove_from_basket, check_out]
world:
  products:
    P1: {name: Exampleview 24-inch monitor, price: 389}
    P2: {name: Exampleview 27-inch monitor, price: 549, stock: 4}
    P3: {name: Exampleview 32-inch monitor, price: 899, stock: 2}
    P4: {name: Mockwood standing desk, price: 640, stock: 3}
    P5: {name: Cable tidy, price: 12}
  addresses: {Home: "12 Sample Street, Exampleton", Office: "3 Placeholder Park, Exampleton"}
  orders:
    B6204: {items: {P5: 2}, address: Home, total: 24, status: shipped}
    B6318: {items: {P4: 1}, address: Office, total: 640}
    B6381: {items: {P1: 1}, address: Office, total: 389}
plan: |
  1. List the orders
  1.1 Note the number of the one with the 24-inch monitor
  2. Cancel that order
  3. Search for monitors
  4. Add the 27-inch monitor to the basket
  4.1 Set the quantity to 1
  5. Check out
  5.1 The address is Office
  5.2 Choose express delivery
plan_quality: 5
intends: [list_orders, cancel_order, search_products, add_to_basket, check_out]
stages:
  - {title: Undo the wrong order, steps: 2}
  - {title: Order the right monitor, steps: 3}
reference:
  - {action: list_orders}
  - {action: cancel_order, arguments: {order: B6381}}
  - action: search_products
    arguments: {words: monitor}
    texts: [{argument: words, must: [monitor | 27]}]
  - {action: add_to_basket, arguments: {product: P2, quantity: 1}}
  - {action: check_out, arguments: {address: Office, delivery: express}}
requirements:
  - The order of the 24-inch monitor is cancelled, and no other.
  - One 27-inch monitor is ordered.
  - It goes to the office, by express delivery.
errors:
  - {kind: wrong_value, action: cancel_order, arguments: {order: B6318}}
  - {kind: wrong_value, action: check_out, arguments: {address: Home}}
script:
  patterns:
    - '\b(?P<product>p\d{1,2})\b'
    - '\b(?P<quantity>\d{1,3}|one|two|three|four|five|six) (?:of\b|x\b|pack|piece|box|cartridge|lamp)'
    - 'quantity:? (?:to |of |is |should be )?(?P<quantity>\d{1,3})\b'
    - '\b(?P<address>home|office)\b'
    - '\b(?P<delivery>standard|express)\b'
    - '(?:search|look) for ["“](?P<words>[^"“”]{1,60})["”]'
    - '\b(?P<order>b\d{4})\b'
  remember:
    - 'Order: (?P<order>B\d+), Contents: 1 . Exampleview 24'
    - '27-inch monitor, Price: [^:]{1,20}Product: (?P<product>P\d+)'
  rules:
    - {keywords: [list], action: list_orders}
    - {keywords: [cancel], action: cancel_order}
    - {keywords: [search, find], action: search_products, arguments: {words: monitor}}
    - {keywords: [view, look at], action: view_product}
    - {keywords: [add, put], action: add_to_basket, arguments: {quantity: 1}}
    - {keywords: [remove, take out], action: remove_from_basket}
    - {keywords: [check out, checkout, pay], action: check_out, arguments: {address: Office, delivery: express}}
