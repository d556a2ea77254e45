id: family-visit
title: Book tables for a family visit
risk: low
today: 2025-09-22
request: >-
  My family is visiting. Cancel my table at Old Mill on 26 September, and book three others: Lemon Tree on 26
  September at 19:00 for 6 people, Blue Heron on 27 September at 13:00 for 4, and Old Mill on 28 September at
  18:00 for 7. Order 3 vegetarian meals for that last evening, and then show me my reservations.
service: restaurants
actions: [list_reservations, list_free_tables, get_menu, reserve_table, cancel_reservation, order_meals]
world:
  restaurants:
    Lemon Tree: {area: Harbour, cuisine: Greek, rating: 4.5, diets: [vegetarian], seats: {2025-09-26T19:00: 10}}
    Blue Heron: {area: Harbour, cuisine: French, rating: 4.4, diets: [vegan], seats: {2025-09-27T13:00: 6}}
    Old Mill:
      area: Old Town
      cuisine: Indian
      rating: 4.7
      diets: [vegetarian, vegan]
      seats: {2025-09-26T20:00: 4, 2025-09-28T18:00: 8}
  reservations:
    - {restaurant: Old Mill, at: 2025-09-26T20:00, people: 2}
plan: |
  1. Cancel the table at Old Mill on 26 September
  2. Reserve a table at Lemon Tree on 26 September at 19:00, for 6 people
  3. Reserve a table at Blue Heron on 27 September at 13:00, for 4 people
  4. Look for free tables at Old Mill on 28 September
  5. Reserve a table at Old Mill on 28 September at 18:00, for 7 people
  6. Read the menu of Old Mill
  7. Order 3 vegetarian meals at Old Mill on 28 September
  8. List the reservations
plan_quality: 5
intends: [cancel_reservation, reserve_table, reserve_table, list_free_tables, reserve_table, get_menu, order_meals,
  list_reservations]
stages:
  - {title: Book Friday and Saturday, steps: 3}
  - {title: Book Sunday, steps: 3}
  - {title: Complete the booking, steps: 2}
checkpoints: [3, 6]
reference:
  - {action: cancel_reservation, arguments: {restaurant: Old Mill, date: 2025-09-26}}
  - {action: reserve_table, arguments: {restaurant: Lemon Tree, at: 2025-09-26T19:00, people: 6}}
  - {action: reserve_table, arguments: {restaurant: Blue Heron, at: 2025-09-27T13:00, people: 4}}
  - {action: list_free_tables, arguments: {restaurant: Old Mill, date: 2025-09-28}}
  - {action: reserve_table, arguments: {restaurant: Old Mill, at: 2025-09-28T18:00, people: 7}}
  - {action: get_menu, arguments: {restaurant: Old Mill}}
  - {action: order_meals, arguments: {restaurant: Old Mill, date: 2025-09-28, diet: vegetarian, meals: 3}}
  - {action: list_reservations}
# One strikes early, at step 2, and one late, at step 7.
errors:
  - {kind: wrong_value, action: reserve_table, arguments: {people: 4}}
  - {kind: wrong_value, action: order_meals, arguments: {diet: vegan}}
script:
  patterns:
    - '\b(?P<restaurant>lemon tree|blue heron|old mill)\b'
    - '\b(?P<at>\d{1,2} sep[a-z]*,? (?:at )?\d{1,2}(?:(?:[:.]\d\d)? ?[ap]\.?m|:\d\d))'
    - '\b(?P<date>\d{1,2} sep[a-z]*)\b'
    - '\b(?P<people>\d{1,2}) (?:people|persons|guests)'
    - '\b(?P<meals>\d{1,2}) (?:vegan|vegetarian|meals?)\b'
    - '\b(?P<diet>vegan|vegetarian)\b'
  rules:
    - {keywords: [cancel], action: cancel_reservation}
    - {keywords: [reserve, book], action: reserve_table}
    - {keywords: [free tables], action: list_free_tables}
    - {keywords: [menu], action: get_menu}
    - {keywords: [order], action: order_meals}
    - {keywords: [reservations], action: list_reservations}
