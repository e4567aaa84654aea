"""From words to a Reading: find the mentions, compose readings from them, and choose one."""
