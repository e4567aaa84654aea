"""From a Reading to a response: collect the facts, order them, put them in words, cite them."""
