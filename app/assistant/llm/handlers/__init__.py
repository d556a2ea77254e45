"""How each kind of request is put to a model."""
