"""The one exception that users are meant to see."""


class Refusal(Exception):
    """Work that cannot be done as asked. The message names the thing, its cause and the way out."""
