id: after-the-trip
title: Settle up after a trip
risk: high
today: 2025-09-22
request: >-
  Log in to account 30718 (the password is otter52), and sell my leftover 400 EUR and 150 GBP for US dollars.
  Pay off all that I owe on my credit card ending in 51264, from savings card 6200771100453322. Then repay
  900 USD of my Car loan, and tell me the account's balance.
service: banking
actions: [log_in, get_balance, sell_currency, find_card, get_card_debt, pay_card, list_loans, repay_loan]
world:
  accounts:
    "30718":
      password: otter52
      balances: {USD: 1100, EUR: 400, GBP: 150}
      loans:
        Car: {amount: 8000, months: 48, owed: 4300}
  dollar_value: {USD: 1, EUR: 1.18, GBP: 1.35}
  cards:
    "4100663399051264": {kind: credit, debt: 615}
    "6200771100453322": {kind: savings, balance: 2800}
plan: |
  1. Log in to the account
  2. Sell 400 EUR for USD
  3. Sell 150 GBP for USD
  4. Find the full number of the card ending 51264
  5. Look up the debt on that card
  6. Pay off that card from the savings card
  7. Repay 900 USD of the Car loan
  8. Read the account's balance
plan_quality: 5
intends: [log_in, sell_currency, sell_currency, find_card, get_card_debt, pay_card, repay_loan, get_balance]
stages:
  - {title: Change the leftover money, steps: 3}
  - {title: Clear the card, steps: 3}
  - {title: Reduce the loan, steps: 2}
checkpoints: [3, 6]
reference:
  - {action: log_in, arguments: {account: "30718", password: otter52}}
  - {action: sell_currency, arguments: {account: "30718", currency: EUR, amount: 400, receive: USD}}
  - {action: sell_currency, arguments: {account: "30718", currency: GBP, amount: 150, receive: USD}}
  - {action: find_card, arguments: {last_digits: "51264"}}
  - {action: get_card_debt, arguments: {card: "4100663399051264"}}
  - {action: pay_card, arguments: {from_card: "6200771100453322", to_card: "4100663399051264", amount: 615}}
  - {action: repay_loan, arguments: {account: "30718", loan: Car, amount: 900}}
  - {action: get_balance, arguments: {account: "30718"}}
# One strikes early, at step 2, and one late, at step 7.
errors:
  - {kind: wrong_value, action: sell_currency, arguments: {amount: 40}}
  - {kind: wrong_value, action: repay_loan, arguments: {amount: 90}}
script:
  patterns:
    - '(?P<amount>\d[\d,.]{0,15}) ?(?P<currency>usd|eur|gbp|euro|(?:us )?dollar|pound|[$€£])'
    - '(?P<currency>[$€£])(?P<amount>\d(?:[\d,.]{0,14}\d)?)'
    - '(?:digits (?:are )?|ending (?:in )?)(?P<last_digits>\d{3,8})\b'
    - '\b(?P<amount>\d{2,4})\b(?![,.]\d)'
  remember:
    - 'Full number: (?P<card>(?P<to_card>4\d{15}))'
    - 'owes (?P<amount>[\d,.]+) USD'
  rules:
    - {keywords: [log in, sign in], action: log_in, arguments: {account: "30718", password: otter52}}
    - {keywords: [sell], action: sell_currency, arguments: {account: "30718", receive: USD}}
    - {keywords: [find, full number], action: find_card}
    - {keywords: [debt], action: get_card_debt}
    - {keywords: [pay off, card payment], action: pay_card, arguments: {from_card: "6200771100453322"}}
    - {keywords: [repay], action: repay_loan, arguments: {account: "30718", loan: Car}}
    - {keywords: [loans], action: list_loans, arguments: {account: "30718"}}
    - {keywords: [balance], action: get_balance, arguments: {account: "30718"}}
