id: four-parcels
title: Sort out four parcels
risk: high
today: 2025-09-22
request: >-
  Please sort out my parcels. Have the bookshelf (PX3310) delivered on 30 September, and the rug (PX5127) on
  1 October. The camera (PX8046) is held at customs: pay its fee of 72 USD, and have it delivered on 2 October.
  The headphones (PX6492) are lost, so claim their insured value of 185 USD. Then list my parcels.
service: parcels
actions: [list_parcels, track_parcel, reschedule_delivery, pay_customs, file_claim]
world:
  parcels:
    PX3310: {contents: Bookshelf, earliest: 2025-09-24, insured: 140}
    PX5127: {contents: Rug, earliest: 2025-09-25, insured: 95}
    PX8046: {contents: Camera, status: held at customs, earliest: 2025-09-29, insured: 820, fee: 72}
    PX6492: {contents: Headphones, status: lost, earliest: 2025-09-16, insured: 185}
plan: |
  1. Track parcel PX3310
  2. Reschedule PX3310 for 30 September
  3. Reschedule PX5127 for 1 October
  4. Pay the fee of 72 USD for PX8046
  5. Reschedule PX8046 for 2 October
  6. Track parcel PX6492
  7. Claim 185 USD for PX6492
  8. List the parcels
plan_quality: 5
intends: [track_parcel, reschedule_delivery, reschedule_delivery, pay_customs, reschedule_delivery, track_parcel,
  file_claim, list_parcels]
stages:
  - {title: Arrange the first deliveries, steps: 3}
  - {title: Deal with customs and the lost parcel, steps: 3}
  - {title: Make the claim, steps: 2}
checkpoints: [3, 6]
reference:
  - {action: track_parcel, arguments: {parcel: PX3310}}
  - {action: reschedule_delivery, arguments: {parcel: PX3310, date: 2025-09-30}}
  - {action: reschedule_delivery, arguments: {parcel: PX5127, date: 2025-10-01}}
  - {action: pay_customs, arguments: {parcel: PX8046, amount: 72}}
  - {action: reschedule_delivery, arguments: {parcel: PX8046, date: 2025-10-02}}
  - {action: track_parcel, arguments: {parcel: PX6492}}
  - {action: file_claim, arguments: {parcel: PX6492, amount: 185}}
  - {action: list_parcels}
# One strikes early, at step 2, and one late, at step 7.
errors:
  - {kind: wrong_value, action: reschedule_delivery, arguments: {date: 2025-09-26}}
  - {kind: wrong_value, action: file_claim, arguments: {amount: 158}}
script:
  patterns:
    - '\b(?P<parcel>px ?\d{4})\b'
    - '\b(?P<date>\d{1,2}(?:st|nd|rd|th)? (?:sep|oct)[a-z]*)\b'
    - '\b(?P<amount>\d{2,3}(?:\.\d\d)?)\b(?! (?:sep|oct))'
  rules:
    - {keywords: [track, check], action: track_parcel}
    - {keywords: [reschedule, deliver, delivered, delivery], action: reschedule_delivery}
    - {keywords: [pay], action: pay_customs}
    - {keywords: [claim], action: file_claim}
    - {keywords: [list], action: list_parcels}
