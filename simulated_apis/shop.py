"""An online shop, with a catalogue, a basket, and orders that can be cancelled until they are shipped."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import count
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from simulated_apis.display import money, show
from simulated_apis.phrases import _, option
from simulated_apis.service import Implied, Receipt, Record, Rejected, Service, World
from simulated_apis.values import (
    Code,
    Count,
    Lines,
    Text,
    Title,
    among,
    in_units,
    mentions_all,
    one_of,
    plain,
)

MOST_PRODUCTS = 50
MOST_ORDERS = 20
MOST_ADDRESSES = 10

ProductNumber = Annotated[
    Code, among(r"product|item|number|no\."), Field(description="The product's number, such as P1")
]
OrderNumber = Annotated[Code, among(r"order|number|no\."), Field(description="The order's number")]
Quantity = Annotated[Count, in_units("(?<![a-z])x|pieces?|items?|units?|packs?")]
Delivery = Annotated[Literal["standard", "express"], one_of(standard="normal|regular", express="fast")]

_STATUSES: dict[str, str] = {"placed": _("placed"), "shipped": _("shipped"), "cancelled": _("cancelled")}


class Product(Record):
    name: Text
    price: Decimal = Field(ge=0, max_digits=11, decimal_places=2)
    stock: int = Field(20, ge=0)
    description: Lines = ""


class Order(Record):
    items: dict[Code, Count]
    address: Title
    delivery: Delivery = "standard"
    total: Decimal
    status: Literal["placed", "shipped", "cancelled"] = "placed"


class Shop(World):
    products: dict[Code, Product] = Field(max_length=MOST_PRODUCTS)
    addresses: dict[Title, Text] = Field(max_length=MOST_ADDRESSES, description="By a name such as Home")
    basket: dict[Code, Count] = Field(default_factory=dict)
    orders: dict[Code, Order] = Field(default_factory=dict, max_length=MOST_ORDERS)
    currency: Literal["USD", "EUR", "GBP", "JPY"] = "USD"
    express_fee: Decimal = Field(Decimal(9), ge=0, max_digits=11, decimal_places=2)

    @model_validator(mode="after")
    def _holds_only_its_products(self) -> Self:
        for items in (self.basket, *(order.items for order in self.orders.values())):
            if unknown := items.keys() - self.products.keys():
                raise ValueError(
                    f"{min(unknown)} is in the basket or in an order, but not among the products"
                )
        return self

    def product(self, number: str) -> Product:
        if number not in self.products:
            raise Rejected(_("There is no product with the number {number}.", number=number))
        return self.products[number]

    def check_stock(self, number: str, quantity: int) -> None:
        product = self.product(number)
        if quantity > product.stock:
            raise Rejected(
                _("The shop has only {stock} of “{name}”.", stock=product.stock, name=product.name)
            )

    def priced(self, amount: Decimal) -> str:
        return money(amount, self.currency)

    def listing(self, number: str) -> dict[str, str]:
        product = self.product(number)
        return {
            _("Name"): product.name,
            _("Price"): self.priced(product.price),
            _("Product"): number,
            _("In stock"): str(product.stock),
        }

    @property
    def basket_total(self) -> Decimal:
        prices = (self.products[number].price * quantity for number, quantity in self.basket.items())
        return sum(prices, Decimal(0))

    def total_with(self, delivery: str) -> Decimal:
        return self.basket_total + (self.express_fee if delivery == "express" else 0)

    def contents(self, items: dict[str, int]) -> list[str]:
        return [f"{quantity} \u00d7 {self.products[item].name}" for item, quantity in items.items()]

    def order(self, number: str) -> Order:
        if number not in self.orders:
            raise Rejected(_("There is no order with the number {number}.", number=number))
        return self.orders[number]

    def basket_receipt(self, message: str) -> Receipt:
        rows: list[dict[str, str]] = [
            {
                _("Name"): self.products[number].name,
                _("Product"): number,
                _("Quantity"): str(quantity),
                _("Price"): self.priced(self.products[number].price * quantity),
            }
            for number, quantity in self.basket.items()
        ]
        return Receipt(
            message=message, rows=rows, details={_("Total"): self.priced(self.basket_total)}, look="basket"
        )

    def order_details(self, number: str) -> dict[str, str]:
        order = self.orders[number]
        return {
            _("Order"): number,
            _("Contents"): show(self.contents(order.items)),
            _("Address"): order.address,
            _("Delivery"): option(order.delivery),
            _("Total"): self.priced(order.total),
            _("Status"): _STATUSES[order.status],
        }

    def facts(self) -> Iterator[str]:
        yield from (f"the basket holds {quantity} of {number}" for number, quantity in self.basket.items())
        for order in self.orders.values():
            if order.status != "cancelled":
                items = ", ".join(f"{quantity} of {item}" for item, quantity in sorted(order.items.items()))
                price = f"{plain(order.total)} {self.currency}"
                yield f"ordered for {price}, by {order.delivery} delivery to {order.address}: {items}"

    def panel(self) -> list[Receipt]:
        orders = [
            Receipt(message=_("Your order"), details=self.order_details(number)) for number in self.orders
        ]
        return [self.basket_receipt(_("Your basket")), *orders]


_NAME = Implied("name", _("Name"), lambda store, product, **others: store.product(product).name)
_CONTENTS = Implied("contents", _("Contents"), lambda store, **others: store.contents(store.basket))
_TOTAL = Implied(
    "amount", _("Total"), lambda store, address, delivery: store.priced(store.total_with(delivery))
)
_ORDERED = Implied("contents", _("Contents"), lambda store, order: store.contents(store.order(order).items))

shop = Service("shop", Shop)


@shop.action(says=_("Search the shop for “{words}”"))
def search_products(
    store: Shop, words: Annotated[Text, Field(description="Each of them must occur")]
) -> Receipt:
    """Find products by their name or description."""
    rows = [
        store.listing(number)
        for number, product in store.products.items()
        if mentions_all(words, product.name, product.description)
    ]
    return Receipt(message=_("Products found: {total}.", total=len(rows)), rows=rows, look="products")


@shop.action(says=_("Look at product {product}"))
def view_product(store: Shop, product: ProductNumber) -> Receipt:
    """Show a product's price and its seller's description."""
    details = store.listing(product)
    if description := store.product(product).description:
        details[_("Description")] = description
    return Receipt(message=_("This is the product's page."), details=details)


@shop.action(says=_("Look at your basket"))
def view_basket(store: Shop) -> Receipt:
    """Show what is in the basket, and what it costs."""
    return store.basket_receipt(_("This is your basket."))


@shop.action(says=_("Put {quantity} of product {product} into your basket"), writes=True, implies=(_NAME,))
def add_to_basket(store: Shop, product: ProductNumber, quantity: Quantity) -> Receipt:
    """Add a product to what the basket already holds. Nothing is bought yet."""
    wanted = store.basket.get(product, 0) + quantity
    store.check_stock(product, wanted)
    store.basket[product] = wanted
    return store.basket_receipt(_("The product is in your basket."))


@shop.action(says=_("Take product {product} out of your basket"), writes=True, implies=(_NAME,))
def remove_from_basket(store: Shop, product: ProductNumber) -> Receipt:
    """Take all of one product out of the basket."""
    if product not in store.basket:
        raise Rejected(_("Product {product} is not in your basket.", product=product))
    del store.basket[product]
    return store.basket_receipt(_("The product is taken out."))


@shop.action(
    says=_("Buy all that is in your basket, with {delivery} delivery to “{address}”"),
    writes=True,
    implies=(_CONTENTS, _TOTAL),
)
def check_out(
    store: Shop,
    address: Annotated[Title, among("to|address"), Field(description="The name of a saved address")],
    delivery: Delivery,
) -> Receipt:
    """Order and pay for all that is in the basket. Express delivery costs extra."""
    if not store.basket:
        raise Rejected(_("Your basket is empty."))
    if address not in store.addresses:
        raise Rejected(
            _(
                "“{address}” is not among your addresses: {names}.",
                address=address,
                names=list(store.addresses),
            )
        )
    if len(store.orders) >= MOST_ORDERS:
        raise Rejected(_("This account can have at most {limit} orders.", limit=MOST_ORDERS))
    for product, quantity in store.basket.items():
        store.check_stock(product, quantity)
        store.products[product].stock -= quantity
    total = store.total_with(delivery)
    number = next(f"B{serial}" for serial in count(7001) if f"B{serial}" not in store.orders)
    store.orders[number] = Order(items=store.basket, address=address, delivery=delivery, total=total)
    store.basket = {}
    details = store.order_details(number) | {_("Goes to"): store.addresses[address]}
    return Receipt(message=_("Your order is placed."), details=details)


@shop.action(says=_("List your orders"))
def list_orders(store: Shop) -> Receipt:
    """Show every order, and whether it has been shipped."""
    rows = [store.order_details(number) for number in store.orders]
    return Receipt(message=_("Your orders: {total}.", total=len(rows)), rows=rows)


@shop.action(says=_("Cancel order {order}"), writes=True, implies=(_ORDERED,))
def cancel_order(store: Shop, order: OrderNumber) -> Receipt:
    """Cancel an order that has not been shipped, and get its price back."""
    placed = store.order(order)
    if placed.status != "placed":
        raise Rejected(_("Order {order} is already {status}.", order=order, status=_STATUSES[placed.status]))
    placed.status = "cancelled"
    for product, quantity in placed.items.items():
        store.products[product].stock += quantity
    return Receipt(message=_("The order is cancelled."), details=store.order_details(order))
