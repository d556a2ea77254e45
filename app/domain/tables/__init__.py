"""Tables as people save them, and values as Planlab writes them."""
