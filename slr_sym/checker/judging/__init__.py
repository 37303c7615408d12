"""Whether one claim holds, holds in a special case, or has a slip in it."""
