"""akh: the command line and the chat, over `dialogue` and `kg`."""

__version__ = "0.1.0"
