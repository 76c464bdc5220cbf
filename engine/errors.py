"""What can go wrong that is not a fault of the program."""


class UserError(ValueError):
    """Input that cannot be used. The message is plain text for the user, and names the cause."""
