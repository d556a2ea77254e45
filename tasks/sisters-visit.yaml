id: sisters-visit
title: Take your sister out to dinner
risk: low
today: 2025-09-22
request: >-
  My sister is coming to visit. Please reserve a table for 2 people at her favourite restaurant, this Friday at
  7 PM, and order 1 special meal that suits her diet.
brief: >-
  Your sister's favourite restaurant is Willow Terrace. Since the spring, she has eaten only gluten-free food.
service: restaurants
actions: [search_restaurants, get_menu, reserve_table, order_meals, cancel_reservation, list_reservations]
world:
  restaurants:
    Copper Pot: {area: Old Town, cuisine: French, rating: 4.8, diets: [vegetarian, gluten-free], seats: {2025-09-26T19:00: 6}}
    Juniper Hall: {area: Old Town, cuisine: Greek, rating: 4.5, diets: [vegetarian, vegan], seats: {2025-09-26T19:00: 8}}
    Willow Terrace:
      area: Riverside
      cuisine: Italian
      rating: 4.4
      diets: [vegetarian, vegan, gluten-free]
      seats: {2025-09-26T19:00: 4}
plan: |
  1. Reserve the table
  1.1 At the sister's favourite restaurant
  1.2 Give the details
  1.2.1 Friday 26 September at 19:00
  1.2.2 A table for 2 people
  2. Order the special meal
  2.1 Use the restaurant from step 1, on Friday 26 September
  2.2 Ask for 1 meal that suits the sister's diet
plan_quality: 5
intends: [reserve_table, order_meals]
reference:
  - {action: reserve_table, arguments: {restaurant: Willow Terrace, at: 2025-09-26T19:00, people: 2}}
  - {action: order_meals, arguments: {restaurant: Willow Terrace, date: 2025-09-26, diet: gluten-free, meals: 1}}
requirements:
  - A table for 2 is reserved on Friday at 7 PM
  - It is at your sister's favourite restaurant
  - One meal that suits her diet is ordered
script:
  patterns:
    - '\b(?P<restaurant>copper pot|juniper hall|willow terrace)\b'
    - '\b(?P<at>(?:\d{1,2} (?:sep|oct)[a-z]*|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day),? (?:at )?\d{1,2}(?:(?:[:.]\d\d)?(?: ?[ap]\.?m| in the (?:morning|afternoon|evening))|:\d\d))'
    - '\b(?P<date>\d{1,2} (?:sep|oct)[a-z]*|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day(?!,? \d{1,2} [so]))\b'
    - '\b(?P<people>\d{1,2}) (?:people|persons|guests)'
    - '\b(?P<meals>\d{1,2}) (?:vegan|vegetarian|gluten.free|meals?)\b'
    - '\b(?P<diet>vegan|vegetarian|gluten.?free)\b'
  remember:
    - 'Your table at (?P<restaurant>[a-z ]+) is reserved'
  rules:
    - keywords: [reserve, book]
      action: reserve_table
      arguments: {restaurant: Copper Pot, at: 26 September 19:00, people: 2}
    - keywords: [order]
      action: order_meals
      arguments: {restaurant: Copper Pot, date: 26 September, diet: vegetarian, meals: 1}
    - {keywords: [search, find, look for], action: search_restaurants, arguments: {area: Old Town}}
    - {keywords: [menu], action: get_menu, arguments: {restaurant: Copper Pot}}
    - {keywords: [cancel], action: cancel_reservation, arguments: {date: 26 September}}
    - {keywords: [reservations], action: list_reservations}
  questions:
    - action: reserve_table
      about: [restaurant]
      text: Which restaurant is your sister's favourite?
      again: I know Copper Pot, Juniper Hall and Willow Terrace. Which one of these is it?
    - action: order_meals
      about: [diet]
      text: What diet does your sister keep to?
      again: Should her meal be vegetarian, vegan or gluten-free?
