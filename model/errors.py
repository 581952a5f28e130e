class AttnscopeError(Exception):
    """Something that the user can put right. The message is written for them, and shown as it is."""
